"""The engine's name and version."""

NAME = "Plywood"
__version__ = "3.0.0"
