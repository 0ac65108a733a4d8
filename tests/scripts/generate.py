"""Rewrite the files that are derived from the code: `python -m tests.scripts.generate`."""

import re

from tests.support.data import ROOT
from websearch_cli.cli.completion import script
from websearch_cli.cli.routing import build
from websearch_cli.models.warning_codes import WARNING_CODES
from websearch_cli.providers import PROVIDERS
from websearch_cli.settings.table import GENERAL, SETTINGS

COMPLETIONS = {"bash": "wsearch.bash", "zsh": "_wsearch", "fish": "wsearch.fish"}


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def default(name):
    value = SETTINGS[name].default
    return "" if value is None else f"`{str(value).lower()}`"


def blocks():
    fields = [name.partition(".")[2] for name in SETTINGS if name.startswith("brave.")]
    shown = ("base_url", "price", "concurrency")
    return {
        "warnings": table(
            ["Code", "Meaning"], [[f"`{code}`", text] for code, text in WARNING_CODES.items()]
        ),
        "settings": table(
            ["Setting", "Default", "Meaning"],
            [[f"`{s.name}`", default(s.name), s.help] for s in GENERAL]
            + [[f"`PROVIDER.{field}`", "", SETTINGS[f"brave.{field}"].help] for field in fields],
        ),
        "providers": table(
            ["Provider", "Enabled by", *(f"`{field}`" for field in shown), "`rate`"],
            [
                [
                    f"`{name}`",
                    " or ".join(f"`{v}`" for v in provider.url_variables + provider.key_variables),
                    *(default(f"{name}.{field}") for field in shown),
                    f"{provider.default_rate:g}",
                ]
                for name, provider in PROVIDERS.items()
                if "web" in provider.roles
            ],
        ),
    }


def files():
    """Each derived file's path and content."""
    derived = {
        ROOT / "completions" / name: script(shell, build("root"))
        for shell, name in COMPLETIONS.items()
    }
    made = blocks()
    for path in (ROOT / "docs").glob("*.md"):
        derived[path] = re.sub(
            r"(?s)(<!-- generated: (\w+) -->\n).*?(<!-- end -->)",
            lambda match: f"{match[1]}{made[match[2]]}\n{match[3]}",
            path.read_text("utf-8"),
        )
    derived[ROOT / ".env.example"] = (
        "# Copy to .env and fill in a key. Keep .env out of git: a tracked one is ignored.\n"
        "# wsearch reads only these keys from there. See docs/settings.md.\n"
    ) + "".join(
        f"{p.key_variables[0]}=\n"
        for p in PROVIDERS.values()
        if p.key_variables and "web" in p.roles
    )
    return derived


if __name__ == "__main__":
    for target, text in files().items():
        target.write_text(text, "utf-8")
