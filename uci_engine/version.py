"""The engine's name and version."""

NAME = "Plywood"
__version__ = "5.0.0"
