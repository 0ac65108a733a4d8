"""Views of `usage`, `config show` and `config check`."""

from collections.abc import Sequence
from textwrap import fill

from ..models.reports import CheckReport, ConfigReport, ProviderTotal, UsageReport
from ..settings.table import DEFAULT, GENERAL
from ..text import dollars

_BAR_WIDTH = 16


def columns(
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    *,
    drawn: bool,
    numeric: Sequence[str] = (),
) -> str:
    if drawn:
        return _drawn_table(header, rows, numeric)
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    lines = (
        "  ".join(
            cell.rjust(width) if name in numeric else cell.ljust(width)
            for name, cell, width in zip(header, row, widths, strict=True)
        )
        for row in (header, *rows)
    )
    return "".join(line.rstrip() + "\n" for line in lines)


def _drawn_table(
    header: Sequence[str], rows: Sequence[Sequence[str]], numeric: Sequence[str]
) -> str:
    from rich import box
    from rich.table import Table
    from rich.text import Text

    from .terminal.screen import to_string

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name in header:
        table.add_column(
            name,
            justify="right" if name in numeric else "left",
            overflow="fold" if name else "crop",
            no_wrap=name == header[0],
            style=None if name else "green",
        )
    for row in rows:
        table.add_row(*map(Text, row))
    return to_string(table)


def _bar(value: float, full: float) -> str:
    return "█" * max(round(_BAR_WIDTH * min(1, value / full)), 1) if value and full else ""


def usage_view(report: UsageReport, *, drawn: bool) -> str:
    days, budget = report["days"], report["budget"]
    # With only free providers, the bars compare calls.
    any_cost = any(day["cost_usd"] for day in days)
    sizes = [day["cost_usd"] if any_cost else day["calls"] for day in days]

    def row(label: str, entry: ProviderTotal, bar: str = "") -> list[str]:
        counts = [str(entry["calls"]), str(entry["cache_hits"]), dollars(entry["cost_usd"])]
        return [label, entry["provider"], *counts, *([bar] if drawn else [])]

    rows = [
        row(day["day"], day, _bar(size, max(sizes))) for day, size in zip(days, sizes, strict=True)
    ]
    if len(days) > len(report["providers"]):
        rows += [row("total", provider) for provider in report["providers"]]
    header = ["Day (UTC)", "Provider", "Calls", "Cached", "Cost", *([""] if drawn else [])]
    text = (
        columns(header, rows, drawn=drawn, numeric=header[2:5])
        if rows
        else f"No searches since {report['since']}.\n"
    )
    text += "\n"
    for label, spent, cap, left in (
        ("Today", report["today_usd"], budget["daily_usd"], budget["daily_left_usd"]),
        ("This month", report["month_usd"], budget["monthly_usd"], budget["monthly_left_usd"]),
    ):
        limit = "" if cap is None else f" of {dollars(cap)}, {dollars(left or 0)} left"
        gauge = f"  {_bar(spent, cap):░<{_BAR_WIDTH}}" if drawn and cap else ""
        text += f"{label}: {dollars(spent)}{limit}{gauge}\n"
    return text + "Costs are estimates unless the provider reports them.\n"


def setting_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.6f}".rstrip("0").rstrip(".")
    return (
        ",".join(value) if isinstance(value, list | tuple) else "" if value is None else str(value)
    )


def config_view(report: ConfigReport, *, everything: bool, drawn: bool) -> str:
    """What the user set comes first. The general defaults follow, short enough for one screen."""
    settings = report["settings"]
    values = {name: setting_text(entry["value"]) for name, entry in settings.items()}
    own = [name for name, entry in settings.items() if entry["source"] != DEFAULT]
    rows = [
        [name, values[name] or "-", settings[name]["source"].replace(report["path"], "config file")]
        for name in [*own, *(name for name in settings if everything and name not in own)]
    ]
    header = ["Setting", "Value", "Source"]
    text = columns(header, rows, drawn=drawn) if rows else "Nothing is set.\n"
    text += f"\nProviders, in order: {', '.join(report['providers'])}\n"
    text += f"Config file: {report['path']}\n"
    if everything:
        return text
    rest = [setting.name for setting in GENERAL if setting.name not in own]
    defaults = ", ".join(f"{name}={values[name]}" for name in rest if values[name])
    unset = ", ".join(name for name in rest if not values[name])
    paragraphs = (f"Defaults: {defaults or 'none'}", f"Not set: {unset or 'none'}")
    wrapped = "\n".join(fill(paragraph, 79, subsequent_indent="  ") for paragraph in paragraphs)
    return f"{text}\n{wrapped}\n`wsearch config --all` adds each provider's settings.\n"


def check_view(report: CheckReport) -> str:
    lines = [
        f"{row['provider']}: FAILED. {row['error']['error']} {row['error']['hint']}"
        if row["error"]
        else f"{row['provider']}: ok in {row['seconds']:.2f} s"
        for row in report["providers"]
    ]
    lines.append(f"Hosts that a firewall must allow: {', '.join(report['hosts'])}")
    return "\n".join([*lines, f"This check cost {dollars(report['cost_usd'])}.\n"])
