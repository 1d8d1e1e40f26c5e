"""The rules of chess on bitboards, and the bridge to python-chess."""
