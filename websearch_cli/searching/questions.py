"""People Also Ask, expanded breadth first."""

from collections import deque
from dataclasses import replace

from ..errors import WsearchError
from ..gateway.context import CallContext
from ..messages import Message, Option
from ..models.progress import Totals, Update
from ..models.requests import QuestionsRequest, SearchRequest
from ..models.responses import Notice, Plan, Question, QuestionsResponse
from ..models.service import ProviderQuery
from .fallback import first_answer
from .provider_search import Answer
from .query import build_query, clean_text
from .routing import for_questions, questions_hint
from .search import plan

# One failed question may be that question's fault; this many in a row is an outage.
_MOST_FAILURES_IN_A_ROW = 2


def _query(context: CallContext, request: QuestionsRequest, text: str) -> ProviderQuery:
    query = build_query(context, SearchRequest(text, location=request.location), text)
    return query._replace(wants_questions=True)


def plan_questions(context: CallContext, request: QuestionsRequest) -> Plan:
    redacted, providers = clean_text(context, request.query), for_questions(context.settings)
    repeats = 1 if request.depth == 1 else request.max_requests
    query = _query(context, request, redacted.text)
    return plan(context, providers, query, redacted.kinds, repeats=repeats)


def ask_questions(context: CallContext, request: QuestionsRequest) -> QuestionsResponse:
    """Grow the tree, and report it after each request, so that stopping loses nothing paid for."""
    redacted, providers = clean_text(context, request.query), for_questions(context.settings)
    answers: list[Answer] = []
    questions: dict[str, Question] = {}
    failures: list[WsearchError] = []
    waiting: deque[Question] = deque()

    def ask(text: str, parent: Question | None) -> None:
        timed, query = context.with_deadline(context.new_deadline()), _query(context, request, text)
        answers.append(first_answer(timed, providers, query, context.settings.paa_ttl))
        for found in answers[-1].reply.questions:
            key = _question_key(found.question)
            if key not in questions:
                if parent:
                    found = found._replace(depth=parent.depth + 1, parent=parent.question)
                questions[key] = found
                if found.depth < request.depth and key != _question_key(redacted.text):
                    waiting.append(found)

    def so_far() -> QuestionsResponse:
        names = list(dict.fromkeys(answer.provider for answer in answers))
        notices = context.notices + [notice for answer in answers for notice in answer.notices]
        if not questions and all(p.question_source == "faq" for p in providers if p.name in names):
            reason = (
                f"{names[0]} has no People Also Ask, only the FAQs of some pages, and none here."
            )
            notices.append(Notice("no_questions", Message(reason, " ", questions_hint())))
        return QuestionsResponse(
            query=answers[0].text,
            provider=",".join(names),
            questions=list(questions.values()),
            cached=all(answer.cached for answer in answers),
            cost_usd=context.cost,
            truncated=bool(waiting or failures),
            redacted=redacted.kinds,
            warnings=list(dict.fromkeys(notices)),
            searched_at=min(answer.sent_at for answer in answers),
        )

    def report(tree: QuestionsResponse | None) -> None:
        expected = min(request.max_requests, len(answers) + len(failures) + len(waiting))
        cached = sum(answer.cached for answer in answers)
        totals = Totals(expected, len(answers), len(failures), cached, context.total_cost)
        context.report(Update(totals, "requests", tree))

    ask(redacted.text, None)
    in_a_row = 0
    while waiting and len(answers) + len(failures) < request.max_requests:
        report(so_far())
        try:
            ask(clean_text(context.subcall(), waiting[0].question).text, waiting[0])
            in_a_row = 0
        except WsearchError as error:
            failures.append(error)
            in_a_row += 1
        except KeyboardInterrupt:
            report(so_far())  # The request in flight has added to the cost.
            raise
        waiting.popleft()
        if in_a_row and (failures[-1].needs_user or in_a_row == _MOST_FAILURES_IN_A_ROW):
            break
    report(None)
    return _conclude(so_far(), failures, len(waiting), request)


def _conclude(
    response: QuestionsResponse,
    failures: list[WsearchError],
    unasked: int,
    request: QuestionsRequest,
) -> QuestionsResponse:
    """Add the error or warning that says why the tree is incomplete, if it is."""
    if failures:
        cause = failures[-1]
        lost = unasked + len(failures)
        message = Message(f"{lost} of the questions could not be followed: ", cause.message)
        error = WsearchError("partial", message, cause.hint, causes=[cause])
        warnings = [*response.warnings, Notice("partial", message)]
        return replace(response, error=error, warnings=warnings)
    if unasked:
        limit = Option("max_requests", request.max_requests)
        message = Message("Stopped at ", limit, f", with {unasked} more to follow.")
        return replace(response, warnings=[*response.warnings, Notice("max_requests", message)])
    return response


def _question_key(text: str) -> str:
    return " ".join(text.casefold().replace("’", "'").split()).strip("¿?？.! ")
