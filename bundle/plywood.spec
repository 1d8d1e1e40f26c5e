# PyInstaller's recipe. `python -m bundle` fills the folder that it is run in.
import json
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files

stage = Path.cwd()
modules = [".".join(path.relative_to(stage / "source").with_suffix("").parts) for path in stage.glob("source/**/*.py")]
analysis = Analysis(
    [str(Path(SPECPATH, "start.py"))],
    pathex=[str(Path(SPECPATH).parent)],
    datas=[(str(stage / "source"), "."), (str(stage / "builds"), "builds"), *collect_data_files("ocn")],
    # Builds name their modules in pickles, where PyInstaller does not look.
    hiddenimports=[name.removesuffix(".__init__") for name in modules if "plot" not in name],
    excludes=[
        *("matplotlib", "PIL", "tuning", "distributed", "dask", "scipy", "yaml", "zstandard", "coverage", "cffi"),
        *("pytest", "_pytest", "hypothesis", "mypy", "setuptools", "pkg_resources", "numpy.f2py", "IPython"),
        *("tkinter", "sqlite3", "curses", "readline", "ssl", "_ssl", "_hashlib", "_uuid"),
        *(f"numba.np.ufunc.{pool}pool" for pool in ("tbb", "omp")),
    ],
)
# Windows 10 has these of its own.
analysis.binaries = [
    entry for entry in analysis.binaries if not entry[0].lower().startswith(("api-ms-win", "ucrtbase", "bcryptprim"))
]
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="plywood", upx=False)
COLLECT(program, analysis.binaries, analysis.datas, name="plywood", upx=False)
entries = [*analysis.pure, *analysis.binaries, *analysis.datas]
packed = [source for _, source, kind in entries if source and kind != "SYMLINK"]
(stage / "packed.json").write_text(json.dumps(packed), "ascii")
