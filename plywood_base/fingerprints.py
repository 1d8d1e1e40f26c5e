"""Short hashes that stand for large inputs. Users' folders hold them, so they must never change."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from plywood_base.errors import InputError


def fingerprint(content: Iterable[object]) -> str:
    digest = hashlib.sha256()
    for part in content:
        digest.update(part if isinstance(part, bytes) else f"{part}\n".encode())
    return digest.hexdigest()[:16]


def file_fingerprint(path: Path) -> str:
    if path.exists() and not (path.is_file() or path.is_dir()):
        raise InputError(f"{path} is a pipe or a device, and this command reads its input twice; save it to a file")
    with path.open("rb") as file:
        return fingerprint(iter(lambda: file.read(1 << 20), b""))


def unordered_fingerprint(parts: Iterable[object]) -> str:
    return fingerprint([repr(sorted(map(repr, parts))).encode()])
