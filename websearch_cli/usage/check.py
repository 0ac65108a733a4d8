"""The report of `wsearch config check`."""

import time
from functools import partial

from ..errors import WsearchError
from ..gateway.context import CallContext
from ..models.reports import CheckReport, ProviderCheck
from ..models.service import ProviderQuery
from ..net.threads import BackgroundTask
from ..providers.base import Provider
from ..searching.provider_search import ProviderSearch
from ..searching.routing import search_order


def check(context: CallContext) -> tuple[CheckReport, list[WsearchError]]:
    """Send one real search to each provider that a search or `paa` could use."""
    settings = context.settings
    providers = {provider.name: provider for provider in search_order(settings)}
    providers |= {name: settings.provider(name) for name in settings.enabled()}
    tasks = [BackgroundTask(partial(_try, context.subcall(), p)) for p in providers.values()]
    outcomes = [task.result() for task in tasks]
    report = CheckReport(
        providers=[row for row, _ in outcomes],
        hosts=list(dict.fromkeys(p.host for p in providers.values() if p.host)),
        cost_usd=round(sum((row["cost_usd"] for row, _ in outcomes), 0.0), 6),
    )
    return report, [error for _, error in outcomes if error]


def _try(context: CallContext, provider: Provider) -> tuple[ProviderCheck, WsearchError | None]:
    error = None
    try:
        search = ProviderSearch(context, provider, ProviderQuery("python", limit=1), 0)
        search.ask(context, has_fallback=True)
    except WsearchError as failure:
        error = failure
    row = ProviderCheck(
        provider=provider.name,
        host=provider.host,
        ok=error is None,
        seconds=round(time.monotonic() - context.started, 3),
        cost_usd=context.cost,
        error=error.to_dict() if error else None,
    )
    return row, error
