"""The CPUs that the download has machine code for."""

from collections.abc import Mapping
from typing import NamedTuple

from llvmlite import binding


class Target(NamedTuple):
    name: str  # LLVM's.
    features: tuple[str, ...]

    @property
    def environment(self) -> dict[str, str]:
        return {"NUMBA_CPU_NAME": self.name, "NUMBA_CPU_FEATURES": ",".join(f"+{name}" for name in self.features)}

    def lacking(self, cpu: Mapping[str, bool]) -> list[str]:
        return [name for name in self.features if not cpu.get(name)]


# NumPy itself needs the first.
V2 = Target("x86-64-v2", ("cx16", "sahf", "popcnt", "sse3", "ssse3", "sse4.1", "sse4.2"))
V3 = Target("x86-64-v3", (*V2.features, "avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave"))
V4 = Target("x86-64-v4", (*V3.features, "avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"))
ARM = Target("generic", ())

# Not platform.machine(), which on Windows reads the environment.
CPU = binding.get_process_triple().partition("-")[0].replace("aarch64", "arm64")
TARGETS = (V4, V3, V2) if CPU == "x86_64" else (ARM,)  # The best first.


def best_target(cpu: Mapping[str, bool], targets: tuple[Target, ...] = TARGETS) -> Target | None:
    return next((target for target in targets if not target.lacking(cpu)), None)
