"""The report of `wsearch usage`."""

from collections.abc import Sequence
from datetime import date, timedelta

from ..gateway.context import CallContext
from ..models.reports import BudgetReport, DayReport, ProviderTotal, UsageReport
from ..storage.ledger import DayUsage, today


def _total(rows: Sequence[DayUsage]) -> float:
    return round(sum((row.cost_usd for row in rows), 0.0), 6)


def _left(cap: float | None, spent: float) -> float | None:
    return None if cap is None else round(max(0.0, cap - spent), 6)


def spending(context: CallContext, days: int | None = None) -> UsageReport:
    """Report the last `days` days, or else this month."""
    now = today()
    month = f"{now[:7]}-01"
    since = str(date.fromisoformat(now) - timedelta(days - 1)) if days else month
    known = context.ledger.since(min(since, month))
    rows = [row for row in known if row.day >= since]
    spent_today = _total([row for row in known if row.day == now])
    spent_month = _total([row for row in known if row.day[:7] == now[:7]])
    daily, monthly = context.budget

    def provider_total(name: str) -> ProviderTotal:
        own = [row for row in rows if row.provider == name]
        return ProviderTotal(
            provider=name,
            calls=sum(row.calls for row in own),
            cache_hits=sum(row.cache_hits for row in own),
            cost_usd=_total(own),
        )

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
        providers=[provider_total(name) for name in sorted({row.provider for row in rows})],
        days=[
            DayReport(day=day, provider=name, calls=calls, cache_hits=hits, cost_usd=cost)
            for day, name, calls, hits, cost in rows
        ],
        warnings=[n._asdict() for n in context.price_notices(context.settings.enabled())],
    )
