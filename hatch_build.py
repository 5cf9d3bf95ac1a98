"""Stop an install on an Intel Mac, where pip would go on to fail in building LLVM's bindings."""

import os
import platform

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PlatformCheck(BuildHookInterface):
    def initialize(self, version: str, build_data: dict) -> None:
        is_intel_mac = (platform.system(), platform.machine()) == ("Darwin", "x86_64")
        if is_intel_mac and "CONDA_PREFIX" not in os.environ:
            raise SystemExit(
                "planelearn needs numba 0.67 or later, which has no wheel for Intel Macs. Use "
                "Linux or an arm64 Python on macOS, or install numba in a conda environment first."
            )
