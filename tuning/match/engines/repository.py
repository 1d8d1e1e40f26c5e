"""The git repository that the user is in. Nothing here writes to it."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from plywood_base.errors import InputError, quoted

SHORT_HASH = 7
FULL_PATH = re.compile(r"""(?<![^\s='"])(?:~?/|[A-Za-z]:[/\\])[^\s'";&|]*""")


def git(folder: Path, *arguments: object) -> bytes | None:
    """Its output, or None if it fails."""
    command = ["git", "--no-optional-locks", "-C", str(folder), *map(str, arguments)]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    return None if done.returncode else done.stdout


@dataclass(frozen=True)
class Repository:
    root: Path

    @staticmethod
    def current() -> "Repository":
        for folder in (Path.cwd(), *Path.cwd().parents):
            if (folder / ".git").exists():
                return Repository(folder)
        raise InputError("this needs the git repository of Plywood or of your own engine; run it in one")

    def commit_of(self, revision: str) -> str:
        found = git(self.root, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        if not found:
            raise InputError(f"the clone {self.root} has no commit {quoted(revision)}")
        return found.decode().strip()

    def changes_since(self, commit: str) -> bytes:
        """The working tree's, as a patch. Only files that git tracks count."""
        # Plumbing, which no setting of the user's can reword.
        patch = git(self.root, "diff-index", "--patch", "--binary", "--ignore-submodules", commit, "--")
        if patch is None:
            raise InputError(f"git cannot compare {self.root} with {commit[:SHORT_HASH]}")
        return patch

    def untracked(self) -> list[str]:
        names = git(self.root, "ls-files", "--others", "--exclude-standard", "--directory") or b""
        return names.decode(errors="replace").splitlines()

    def holds(self, path: Path) -> bool:
        return path.resolve().is_relative_to(self.root.resolve())

    def path_in_copy(self, text: str, copy: Path) -> str:
        """A full path into the working tree becomes the copy's, unless only the working tree has that file."""
        path = Path(text).expanduser() if text.startswith("~/") else Path(text)
        if not (path.is_absolute() and self.holds(path)):
            return text
        copied = copy / path.resolve().relative_to(self.root.resolve())
        return str(copied) if copied.exists() or not path.exists() else text

    def command_in_copy(self, command: str, copy: Path) -> str:
        return FULL_PATH.sub(lambda path: self.path_in_copy(path[0], copy), command)

    def copy(self, commit: str, patch: bytes, target: Path) -> None:
        """A clone, so that a build can ask git for its version."""
        git(self.root, "clone", "--shared", "--no-checkout", ".", target)
        patch_file = target / ".git" / "changes.patch"
        is_copied = patch_file.parent.is_dir() and git(target, "checkout", "--detach", commit) is not None
        if is_copied and patch:
            patch_file.write_bytes(patch)
            is_copied = git(target, "apply", "--whitespace=nowarn", patch_file) is not None
        if not is_copied:
            raise InputError(f"git cannot copy {self.root} to {target}")
