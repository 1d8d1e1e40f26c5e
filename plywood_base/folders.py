"""Where Plywood keeps things. The cache may be deleted at any time, so it holds nothing of the user's."""

import os
import shutil
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    return Path(os.environ.get("PLYWOOD_CACHE") or platformdirs.user_cache_dir("plywood", appauthor=False))


def data_folder() -> Path:
    return Path(os.environ.get("PLYWOOD_DATA") or platformdirs.user_data_dir("plywood", appauthor=False))


def rescue_from_cache(pattern: str) -> None:
    """Versions up to 3.0.0 kept some of the user's work there."""
    for old in cache_folder().glob(pattern):
        new = data_folder() / old.relative_to(cache_folder())
        if not new.exists():
            new.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(old, new)
