"""What `usage` and `config check` report."""

import time
from collections.abc import Sequence
from datetime import date, timedelta
from functools import partial

from ..errors import WsearchError
from ..gateway.session import Session
from ..models.http import Json
from ..models.service import ProviderQuery
from ..net.threads import BackgroundTask
from ..providers.base import Provider
from ..searching.call import Call, Tab
from ..searching.routing import search_order
from ..storage.ledger import DayUsage, today


def _total(rows: Sequence[DayUsage]) -> float:
    return round(sum((row.cost_usd for row in rows), 0.0), 6)


def usage(session: Session, days: int | None = None) -> Json:
    """Spending over the last `days` days, or else this month."""
    now = today()
    month = f"{now[:7]}-01"
    since = str(date.fromisoformat(now) - timedelta(days - 1)) if days else month
    known = session.ledger.since(min(since, month))
    rows = [row for row in known if row.day >= since]
    spent_today = _total([row for row in known if row.day == now])
    spent_month = _total([row for row in known if row.day[:7] == now[:7]])
    daily, monthly = session.budget

    def provider_total(name: str) -> Json:
        own = [row for row in rows if row.provider == name]
        return {
            "provider": name,
            "calls": sum(row.calls for row in own),
            "cache_hits": sum(row.cache_hits for row in own),
            "cost_usd": _total(own),
        }

    return {
        "today_usd": spent_today,
        "month_usd": spent_month,
        "budget": {
            "daily_usd": daily,
            "daily_left_usd": daily and round(max(0.0, daily - spent_today), 6),
            "monthly_usd": monthly,
            "monthly_left_usd": monthly and round(max(0.0, monthly - spent_month), 6),
        },
        "since": since,
        "providers": [provider_total(name) for name in sorted({row.provider for row in rows})],
        "days": [row._asdict() for row in rows],
        "warnings": [n._asdict() for n in session.price_notices(session.settings.enabled())],
    }


def check(session: Session) -> tuple[Json, list[WsearchError]]:
    """Send one real search to each provider that a search or `paa` could use."""
    providers = {provider.name: provider for provider in search_order(session)}
    providers |= {name: session.provider(name) for name in session.settings.enabled()}
    deadline = session.deadline()

    def try_out(provider: Provider) -> tuple[Json, WsearchError | None]:
        tab, error, started = Tab(), None, time.monotonic()
        try:
            Call(session, provider, ProviderQuery("python", limit=1), tab, 0).ask(
                deadline, has_fallback=True
            )
        except WsearchError as failure:
            error = failure
        return {
            "provider": provider.name,
            "host": provider.host,
            "ok": error is None,
            "seconds": round(time.monotonic() - started, 3),
            "cost_usd": tab.cost,
            "error": error and error.to_dict(),
        }, error

    tasks = [BackgroundTask(partial(try_out, provider)) for provider in providers.values()]
    outcomes = [task.result() for task in tasks]
    report = {
        "providers": [row for row, _ in outcomes],
        "hosts": list(dict.fromkeys(p.host for p in providers.values() if p.host)),
        "cost_usd": round(sum((row["cost_usd"] for row, _ in outcomes), 0.0), 6),
    }
    return report, [error for _, error in outcomes if error]
