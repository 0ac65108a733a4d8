"""The README's test command installs nothing that needs a compiler on a supported platform."""

import re
import tomllib

from tests.support.data import ROOT

# These have no wheel for the newest Pythons, or for Linux on Arm.
WITHOUT_WHEELS = {"wordllama"}


def packages(extras, name):
    """The packages that an extra installs, with those of the extras that it names."""
    for requirement in extras[name]:
        package, named = re.match(r"([\w-]+)(?:\[(.*?)\])?", requirement).groups()
        if package == "websearch-cli":
            yield from (each for extra in named.split(",") for each in packages(extras, extra))
        else:
            yield package


def test_the_test_extra_leaves_out_what_lacks_wheels():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    installed = set(packages(project["optional-dependencies"], "test"))
    assert {"pytest", "mcp"} <= installed
    assert installed.isdisjoint(WITHOUT_WHEELS)
