# For OpenBench, which keeps only EXE. The engine is installed in the cache folder, and EXE starts it there.
EXE ?= plywood
PYTHON ?= python3
PLYWOOD_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/plywood

.PHONY: launcher
launcher:
	"$(PYTHON)" -m tuning.copies "$(PLYWOOD_CACHE)" "$(EXE)" "$(EVALFILE)"
