"""People Also Ask, expanded breadth first."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ..errors import WsearchError
from ..gateway.session import Session
from ..models.responses import Notice, Plan, Question, QuestionsResponse
from ..searching.call import Answer, Tab
from ..searching.fallback import first_answer
from ..searching.query import Options, build_query, clean_text
from ..searching.routing import for_questions
from ..searching.search import plan
from ..settings import values
from ..settings.loading import checked

# One failed question may be that question's fault; this many in a row is an outage.
_MOST_FAILURES_IN_A_ROW = 2


class Reach(NamedTuple):
    depth: int
    max_requests: int


def reach_of(depth: object = None, max_requests: object = None) -> Reach:
    return Reach(
        1 if depth is None else checked(values.whole(1, 3), depth, "depth"),
        25
        if max_requests is None
        else checked(values.whole(1, 1000), max_requests, "max_requests"),
    )


def plan_questions(session: Session, text: str, reach: Reach) -> Plan:
    requests = 1 if reach.depth == 1 else reach.max_requests
    return plan(session, for_questions(session), text, Options(), requests)


def ask_questions(session: Session, text: str, reach: Reach) -> QuestionsResponse:
    return deque(explore(session, text, reach), maxlen=1)[0]


def explore(session: Session, text: str, reach: Reach) -> Iterator[QuestionsResponse]:
    """Yield the tree so far after each request, so that stopping loses nothing paid for."""
    redacted = clean_text(session, text)
    providers, tab = for_questions(session), Tab()
    template, _ = build_query(session, Options())
    answers: list[Answer] = []
    questions: dict[str, Question] = {}
    failures: list[WsearchError] = []
    waiting: deque[Question] = deque()

    def ask(text: str, parent: Question | None) -> None:
        ttl, deadline = session.settings["cache.paa_ttl"], session.deadline()
        query = template._replace(text=text)
        answers.append(first_answer(session, providers, query, tab, ttl=ttl, deadline=deadline))
        for found in answers[-1].reply.questions:
            key = _same_question(found.question)
            if key not in questions:
                questions[key] = question = (
                    found._replace(depth=parent.depth + 1, parent=parent.question)
                    if parent
                    else found
                )
                if question.depth < reach.depth and key != _same_question(redacted.text):
                    waiting.append(question)

    def so_far() -> QuestionsResponse:
        names = list(dict.fromkeys(answer.provider for answer in answers))
        notices = tab.notices + [notice for answer in answers for notice in answer.notices]
        return QuestionsResponse(
            query=answers[0].text,
            provider=",".join(names),
            questions=list(questions.values()),
            cached=all(answer.cached for answer in answers),
            cost_usd=tab.cost,
            truncated=bool(waiting or failures),
            redacted=redacted.kinds,
            warnings=list(dict.fromkeys(notices + session.price_notices(names))),
        )

    ask(redacted.text, None)
    in_a_row = 0
    while waiting and len(answers) + len(failures) < reach.max_requests:
        yield so_far()
        parent = waiting.popleft()
        try:
            ask(clean_text(session, parent.question).text, parent)
            in_a_row = 0
        except WsearchError as error:
            failures.append(error)
            in_a_row += 1
            if error.needs_user or in_a_row == _MOST_FAILURES_IN_A_ROW:
                break
    yield _conclude(so_far(), failures, len(waiting), reach)


def _conclude(
    response: QuestionsResponse, failures: list[WsearchError], unasked: int, reach: Reach
) -> QuestionsResponse:
    if failures:
        cause = failures[-1]
        message = (
            f"{unasked + len(failures)} of the questions could not be followed: {cause.message}"
        )
        error = WsearchError("partial", message, cause.hint, causes=[cause])
        return replace(
            response, error=error, warnings=[*response.warnings, Notice("partial", message)]
        )
    if unasked:
        message = f"Stopped at --max-requests {reach.max_requests}, with {unasked} more to follow."
        return replace(response, warnings=[*response.warnings, Notice("max_requests", message)])
    return response


def _same_question(text: str) -> str:
    return " ".join(text.casefold().replace("’", "'").split()).strip("¿?？.! ")
