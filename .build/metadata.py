"""Leaves turbohtml out where installing it would need a compiler.

The marker in pyproject.toml covers most such platforms. No marker can tell an old glibc or a
32-bit Python, but wsearch is built on the machine that it is installed on, so this hook can.
"""

from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging.tags import platform_tags

TURBOHTML_WHEELS = {
    "macosx_11_0_arm64",
    "manylinux_2_28_aarch64",
    "manylinux_2_28_x86_64",
    "musllinux_1_2_aarch64",
    "musllinux_1_2_x86_64",
    "win_amd64",
}


class WithoutCompiler(MetadataHookInterface):
    def update(self, metadata):
        if TURBOHTML_WHEELS.isdisjoint(platform_tags()):
            requirements = metadata["dependencies"]
            metadata["dependencies"] = [r for r in requirements if not r.startswith("turbohtml")]
