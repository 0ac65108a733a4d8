"""The JSON forms of `usage`, `config show` and `config check`."""

from typing import TypedDict


class ProviderTotal(TypedDict):
    provider: str
    calls: int
    cache_hits: int
    cost_usd: float


class DayReport(ProviderTotal):
    day: str


class BudgetReport(TypedDict):
    daily_usd: float | None
    daily_left_usd: float | None
    monthly_usd: float | None
    monthly_left_usd: float | None


class UsageReport(TypedDict):
    today_usd: float
    month_usd: float
    budget: BudgetReport
    since: str
    providers: list[ProviderTotal]
    days: list[DayReport]
    warnings: list[dict[str, str]]


class SettingReport(TypedDict):
    value: object
    source: str


class ConfigReport(TypedDict):
    path: str
    providers: list[str]
    settings: dict[str, SettingReport]
    warnings: list[dict[str, str]]


class ProviderCheck(TypedDict):
    provider: str
    host: str
    ok: bool
    seconds: float
    cost_usd: float
    error: dict[str, str] | None


class CheckReport(TypedDict):
    providers: list[ProviderCheck]
    hosts: list[str]
    cost_usd: float
