"""Compile the engine for the target in the environment: python -m bundle.prebuild FOLDER

None of the code is run, so the target may be a better CPU than this one.
"""

import sys
from pathlib import Path

from eval.build import EVALUATION_BUILD, FEATURES_BUILD, NETWORK_BUILD, PAIRS_BUILD
from plywood_base.folders import cache_folder
from uci_engine.thinking.build import ENGINE_BUILD, PEOPLE_BUILD

BUILDS = (ENGINE_BUILD, PEOPLE_BUILD, EVALUATION_BUILD, PAIRS_BUILD, FEATURES_BUILD, NETWORK_BUILD)


def main(folder: Path) -> None:
    folder.mkdir(parents=True)
    for build in BUILDS:
        build.load()
        (folder / build.prebuilt_name).write_bytes(build.stored() or sys.exit(f"cannot write to {cache_folder()}"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
