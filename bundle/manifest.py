"""The list of the download's files, by which it knows that it is whole."""

import json
import zlib
from pathlib import Path

MANIFEST, BUILDS = "manifest.json", "builds"
CHUNK = 1 << 20


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while chunk := file.read(CHUNK):
            checksum = zlib.crc32(chunk, checksum)
    return checksum


def write_manifest(folder: Path) -> None:
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    checksums = {path.relative_to(folder).as_posix(): _checksum(path) for path in paths}
    (folder / MANIFEST).write_text(json.dumps(checksums, indent=0), "ascii")


def find_damage(folder: Path) -> str | None:
    path = folder / MANIFEST
    try:
        for name, checksum in dict(json.loads(path.read_bytes())).items():
            path = folder / name
            if _checksum(path) != checksum:
                return f"{path} is damaged"
    except FileNotFoundError:
        return f"{path} is missing"
    except OSError as error:
        return f"{path} cannot be read: {error.strerror}"
    except (ValueError, TypeError):
        return f"{path} is damaged"
    return None
