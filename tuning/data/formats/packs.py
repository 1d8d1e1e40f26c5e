"""Folders of packed positions: numbered NumPy archives, each with a version and an array of `Sample` records."""

import io
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from plywood_base.errors import InputError
from plywood_base.files import write_atomically
from plywood_base.jit.records import dtype_of
from tuning.data.sample_record import Sample
from tuning.data.samples import Samples

FORMAT_VERSION = 1
PACK_PATTERN = "positions-*.npz"
PACK_SIZE = 20_000


def pack_path(folder: Path, number: int) -> Path:
    return folder / PACK_PATTERN.replace("*", f"{number:06d}")


@dataclass(frozen=True)
class Pack:
    """A file's content. Workers make it, so that compressing does not hold up the process that writes."""

    number: int
    count: int
    content: bytes

    @staticmethod
    def of(number: int, samples: Samples) -> "Pack":
        buffer = io.BytesIO()
        # As `np.savez_compressed`, which has no quick level.
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, value in {"version": FORMAT_VERSION, "count": len(samples), "samples": samples}.items():
                with archive.open(f"{name}.npy", "w") as member:
                    np.save(member, np.asarray(value))
        return Pack(number, len(samples), buffer.getvalue())

    def write(self, folder: Path) -> None:
        write_atomically(pack_path(folder, self.number), self.content)


def _read(path: Path, name: str) -> Samples:
    try:
        with np.load(path) as archive:
            version, content = int(archive["version"]), archive[name]
    except Exception as error:  # A damaged archive can fail in any way.
        reason = getattr(error, "strerror", None) or "it is damaged, or holds no packed positions"
        raise InputError(f"cannot read {path}: {reason}") from None
    if version != FORMAT_VERSION:
        raise InputError(f"{path} has version {version}; this Plywood reads version {FORMAT_VERSION}")
    return np.asarray(content)


def read_pack(path: Path) -> Samples:
    return _read(path, "samples").astype(dtype_of(Sample), copy=False)


def pack_length(path: Path) -> int:
    return int(_read(path, "count"))
