"""What `usage`, `config` and `cache` report."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from . import validate
from .client import Client
from .dispatch import redact_error
from .errors import WsearchError
from .gateway.context import CallContext
from .models.reports import (
    BudgetReport,
    CheckReport,
    ConfigReport,
    DayReport,
    ProviderCheck,
    ProviderTotal,
    SettingReport,
    UsageReport,
)
from .models.requests import SearchRequest, parse_request
from .models.service import ProviderQuery
from .net.threads import BackgroundTask
from .providers.base import Provider
from .searching.provider_search import ProviderSearch
from .searching.routing import for_search, search_order
from .settings.file import config_path
from .settings.loading import Settings
from .settings.table import SETTINGS
from .storage.cache import CacheInfo
from .storage.ledger import DayUsage, days_ago, today

_TRIAL = ProviderQuery("python", limit=1)


@contextmanager
def _context(
    request: SearchRequest | None = None, log: Callable[[str], None] | None = None
) -> Iterator[CallContext]:
    with Client() as client, client.call_context(request, log=log, caller="shell") as context:
        yield context


def cache_info() -> tuple[CacheInfo, float]:
    """Return what the cache holds, and its limit in MB."""
    with _context() as context:
        return context.cache.info(), context.settings.cache_max_mb


def clear_cache() -> int:
    with _context() as context:
        return context.cache.clear()


def configuration() -> ConfigReport:
    with _context() as context:
        settings = context.settings
    return ConfigReport(
        path=config_path(),
        providers=[provider.name for provider in search_order(settings)],
        settings={name: _masked(settings, name) for name in SETTINGS},
        warnings=[notice._asdict() for notice in settings.dotenv_notices()],
    )


def _masked(settings: Settings, name: str) -> SettingReport:
    """Return a setting's value and source, with a key or a login masked."""
    value, source = settings.lookup(name)
    if isinstance(value, str) and SETTINGS[name].is_key:
        value = "****" + (value[-4:] if len(value) >= 24 else "")
    elif isinstance(value, str) and SETTINGS[name].parse is validate.base_url:
        value = re.sub(r"//[^/]*@", "//****@", value)
    return {"value": value, "source": source}


def check(
    timeout: str | None, log: Callable[[str], None] | None
) -> tuple[CheckReport, list[WsearchError]]:
    """Send one real search to each provider that a search or `paa` could use."""
    with _context(parse_request(SearchRequest, query="", timeout=timeout), log) as context:
        settings = context.settings
        providers = {provider.name: provider for provider in for_search(settings, _TRIAL)}
        providers |= {name: settings.provider(name) for name in settings.enabled()}
        tasks = [BackgroundTask(partial(_try, context.subcall(), p)) for p in providers.values()]
        outcomes = [task.result() for task in tasks]
    report = CheckReport(
        providers=[row for row, _ in outcomes],
        hosts=list(dict.fromkeys(p.host for p in providers.values() if p.host)),
        cost_usd=context.total_cost,
    )
    return report, [error for _, error in outcomes if error]


def _try(context: CallContext, provider: Provider) -> tuple[ProviderCheck, WsearchError | None]:
    error = None
    try:
        ProviderSearch(context, provider, _TRIAL, 0).ask(context, has_fallback=True)
    except WsearchError as failure:
        error = redact_error(failure, context.settings.secrets())
    row = ProviderCheck(
        provider=provider.name,
        host=provider.host,
        ok=error is None,
        seconds=round(time.monotonic() - context.started, 3),
        cost_usd=context.cost,
        error=error.to_dict() if error else None,
    )
    return row, error


def spending(days: int | None = None) -> UsageReport:
    """Report the last `days` days, or else this month."""
    now = today()
    month = f"{now[:7]}-01"
    since = days_ago(days - 1) if days else month
    with _context() as context:
        known = context.ledger.since(min(since, month))
    rows = [row for row in known if row.day >= since]
    spent_today = _total([row for row in known if row.day == now])
    spent_month = _total([row for row in known if row.day[:7] == now[:7]])
    daily, monthly = context.budget
    return UsageReport(
        today_usd=spent_today,
        month_usd=spent_month,
        budget=BudgetReport(
            daily_usd=daily,
            daily_left_usd=_left(daily, spent_today),
            monthly_usd=monthly,
            monthly_left_usd=_left(monthly, spent_month),
        ),
        since=since,
        providers=[_provider_total(name, rows) for name in sorted({row.provider for row in rows})],
        days=[
            DayReport(day=day, provider=name, calls=calls, cache_hits=hits, cost_usd=cost)
            for day, name, calls, hits, cost in rows
        ],
        warnings=[notice._asdict() for notice in context.settings.dotenv_notices()],
    )


def _provider_total(name: str, rows: Sequence[DayUsage]) -> ProviderTotal:
    own = [row for row in rows if row.provider == name]
    return ProviderTotal(
        provider=name,
        calls=sum(row.calls for row in own),
        cache_hits=sum(row.cache_hits for row in own),
        cost_usd=_total(own),
    )


def _total(rows: Sequence[DayUsage]) -> float:
    return round(sum((row.cost_usd for row in rows), 0.0), 6)


def _left(cap: float | None, spent: float) -> float | None:
    return None if cap is None else round(max(0.0, cap - spent), 6)
