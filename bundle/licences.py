"""The licences of all that is in the download."""

import importlib.metadata
import json
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Collection, Iterator
from pathlib import Path

LICENCE_NAME = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
COMMON_LICENCE = re.compile(r"/usr/share/common-licenses/[\w.-]*\w")

Licence = tuple[Path, Path]  # Its name in the download, and where it is now.


def _of_packages(inside: Collection[Path]) -> Iterator[Licence]:
    for package in importlib.metadata.distributions():
        files = {file: Path(str(file.locate())).resolve() for file in package.files or ()}
        if package.name.lower() == "pyinstaller" or any(path in inside for path in files.values()):
            licences = [file for file in files if LICENCE_NAME.search(file.name) and file.parts[0].endswith("-info")]
            if not licences:
                sys.exit(f"{package.name} is in the download, but has no licence file")
            for file in licences:
                yield Path(package.name, *(part for part in file.parts[1:] if part != "licenses")), files[file]


def _of_python() -> Iterator[Licence]:
    """In python.org's builds it covers the libraries that come with Python."""
    folders = (sysconfig.get_path("stdlib"), sys.base_prefix)
    found = [path for folder in folders for path in Path(folder).glob("LICENSE*.txt")]
    yield Path("Python", "LICENSE.txt"), found[0] if found else sys.exit("this Python has no LICENSE.txt")


def _of_conda(inside: Collection[Path]) -> Iterator[Licence]:
    """Libraries that conda installed beside Python."""
    prefix = Path(sys.base_prefix).resolve()
    for record in prefix.glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        if package["name"] != "python" and any(prefix / name in inside for name in package["files"]):
            for path in Path(package["extracted_package_dir"], "info", "licenses").iterdir():
                yield Path(package["name"], path.name), path


def _of_system(inside: Collection[Path]) -> Iterator[Licence]:
    """Libraries that PyInstaller took from a Linux system."""
    for path in inside:
        if ".so" in path.suffixes and not any(
            path.is_relative_to(Path(own).resolve()) for own in (sys.prefix, sys.base_prefix)
        ):
            if not shutil.which("dpkg"):
                sys.exit(f"cannot find the licence of {path}: build the download on Debian or Ubuntu")
            owner = subprocess.check_output(["dpkg", "--search", f"*/{path.name}"], text=True).partition(":")[0]
            notice = Path("/usr/share/doc", owner, "copyright")
            yield Path(owner, notice.name), notice
            for common in map(Path, COMMON_LICENCE.findall(notice.read_text(encoding="utf-8"))):
                yield Path(owner, common.name), common


def copy_licences(inside: Collection[Path], folder: Path) -> None:
    """`inside` are the files that were packed."""
    for name, source in (*_of_packages(inside), *_of_python(), *_of_conda(inside), *_of_system(inside)):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / name)
