@echo off
setlocal
if not defined PYTHON set PYTHON=python
"%PYTHON%" "%~dp0launch.py" run tuning %*
