# For OpenBench, which keeps only EXE. It holds the engine, which it unpacks into the cache folder to run.
EXE ?= plywood
PYTHON ?= python3
PLYWOOD_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/plywood

.PHONY: launcher
launcher:
	"$(PYTHON)" -m tuning.copies "$(PLYWOOD_CACHE)" "$(EXE)" "$(EVALFILE)"
