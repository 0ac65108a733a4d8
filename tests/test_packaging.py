"""What the package imports is what it declares."""

import ast
import re
import sys
import tomllib

from tests.support.data import ROOT

# Where a distribution's name differs from its module's.
DISTRIBUTIONS = {
    "dotenv": "python-dotenv",
    "markdown_it": "markdown-it-py",
    "pptx": "python-pptx",
    "yaml": "pyyaml",
}
# Extras for work on wsearch, which its code may not rely on.
DEVELOPMENT = {"test", "lint", "train", "fuzz"}


def test_every_import_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = [
        r for n, rs in project["optional-dependencies"].items() if n not in DEVELOPMENT for r in rs
    ]
    declared = {re.match(r"[\w-]+", line)[0] for line in project["dependencies"] + extras}
    imported = set()
    for path in (ROOT / "websearch_cli").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    foreign = {DISTRIBUTIONS.get(name, name) for name in imported - sys.stdlib_module_names}
    assert "httpcore" in foreign
    assert foreign - declared == set()
