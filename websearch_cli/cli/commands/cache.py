"""`wsearch cache`."""

from ... import reports
from ...output import terminal
from ...output.json import to_json
from .. import options as o

app = o.new_app(help="Show or clear the cache of searches and pages.")


@app.command()
def info(as_json: o.AsJson = False) -> None:
    """Show where the cache is and what it holds."""
    found, limit = reports.cache_info()
    text = (
        f"Path: {found.path}\nSearches: {found.searches}\nPages: {found.pages}\n"
        f"Size: {found.size_bytes / 2**20:.1f} MB of {limit:g} MB\n"
    )
    terminal.write(to_json(found._asdict() | {"max_mb": limit}) if as_json else text, utf8=as_json)


@app.command()
def clear(as_json: o.AsJson = False) -> None:
    """Remove every cached search and page, and last searches. The ledger stays."""
    removed = reports.clear_cache()
    terminal.write(to_json({"removed": removed}) if as_json else f"Entries removed: {removed}\n")
