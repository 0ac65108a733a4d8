"""Asking all providers at once, and fusing their rankings."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ..errors import WsearchError, combine
from ..gateway.context import CallContext
from ..models.responses import Notice, Result
from ..models.service import ProviderQuery
from ..net.threads import BackgroundTask
from ..providers.base import Provider
from ..urls import page_key
from .fallback import passed_over
from .provider_search import Answer, ProviderSearch

# How long the others may take once one provider has answered.
GRACE_SECONDS = 6.0
# The constant of reciprocal rank fusion: it keeps one first place from outweighing agreement.
_RANK_OFFSET = 60


def all_answers(
    context: CallContext, providers: Sequence[Provider], query: ProviderQuery, ttl: float
) -> list[Answer]:
    """Return the answer of each provider that has one. Raises only if none has."""
    shares = {provider.name: context.deadline.share(1) for provider in providers}
    outages: dict[str, str] = {}

    def ask(provider: Provider) -> Answer | WsearchError | None:
        name = provider.name
        try:
            search = ProviderSearch(context, provider, query, ttl)
            answer = search.cached()
            if not answer and name not in outages and (outage := search.outage()):
                outages[name] = outage
                return None
            answer = answer or search.ask(
                context.with_deadline(shares[name]), has_fallback=len(providers) > 1
            )
        except WsearchError as error:
            return error
        for share in shares.values():
            share.shorten(GRACE_SECONDS)
        return answer

    def ask_together(chosen: Sequence[Provider]) -> dict[str, Answer | WsearchError | None]:
        tasks = {provider.name: BackgroundTask(partial(ask, provider)) for provider in chosen}
        return {name: task.result() for name, task in tasks.items()}

    outcomes = ask_together(providers)
    if not any(isinstance(outcome, Answer) for outcome in outcomes.values()):
        outcomes |= ask_together([provider for provider in providers if provider.name in outages])
    answers = [outcome for outcome in outcomes.values() if isinstance(outcome, Answer)]
    failures = [outcome for outcome in outcomes.values() if isinstance(outcome, WsearchError)]
    if not answers:
        raise combine(failures, "Every provider failed")
    context.notices += [
        Notice("merge", error.message + " Merged without it.") for error in failures
    ]
    context.notices += [
        passed_over(name, why) for name, why in outages.items() if not outcomes[name]
    ]
    return answers


def fuse(answers: Sequence[Answer]) -> list[Result]:
    """Combine the rankings by reciprocal rank fusion, one result for each page."""
    scores: dict[str, float] = {}
    merged: dict[str, Result] = {}
    for answer in answers:
        for rank, result in enumerate(answer.reply.results, 1):
            key = page_key(result.url)
            known = merged.get(key, result)
            if answer.provider in (known.providers or ()):
                continue
            scores[key] = scores.get(key, 0.0) + 1 / (_RANK_OFFSET + rank)
            merged[key] = replace(
                known,
                snippet=known.snippet or result.snippet,
                extra_snippets=known.extra_snippets or result.extra_snippets,
                published=known.published or result.published,
                position=None,
                providers=[*(known.providers or ()), answer.provider],
            )
    return [merged[key] for key in sorted(merged, key=lambda key: -scores[key])]
