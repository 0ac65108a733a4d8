"""A question on any Stack Exchange site, with its answers."""

import re
from functools import partial
from urllib.parse import SplitResult

from ..errors import WsearchError
from ..extract.build.compose import Part, text_part
from ..messages import Advice, Message, Option
from ..models.http import Json
from ..models.responses import Notice
from ..providers.parsing import ShapeError
from ..providers.source_base import day_at, facts, integer_at
from ..providers.stackoverflow import HOSTS, question_facts, score, unescaped_at
from .base import Get, SitePage, SiteReader, Steps, require_object, require_objects

# Of 100 answers each.
MAX_ANSWER_PAGES = 3
# As many as the site shows before "Show more comments".
_COMMENTS_PER_POST = 5
_IDS_PER_REQUEST = 100
_BY_VOTES = {"filter": "withbody", "sort": "votes", "order": "desc", "pagesize": 100}
_ID = r"([0-9]{1,12})"


def reader(url: SplitResult) -> SiteReader | None:
    if not re.fullmatch(HOSTS, url.hostname or ""):
        return None
    site = (url.hostname or "").removeprefix("www.")
    question = answer = None
    # In /q/ID/USER and /a/ID/USER, the second number is the user who shared the link.
    if match := re.fullmatch(rf"/questions/{_ID}(?:/[^/]*(?:/{_ID})?)?/?", url.path):
        question, answer = match.groups()
    elif match := re.fullmatch(rf"/(q|a)/{_ID}(?:/[0-9]+)?/?", url.path):
        question, answer = (match[2], None) if match[1] == "q" else (None, match[2])
    else:
        return None
    if fragment := re.fullmatch(rf"(?:answer-)?{_ID}", url.fragment):
        answer = fragment[1] if fragment[1] != question else answer
    read = partial(_thread, site, int(question or 0), int(answer or 0))
    return SiteReader("stackoverflow", read, source="stackoverflow", variant=answer or "")


def _thread(site: str, question_id: int, linked_id: int) -> Steps[SitePage]:
    question = (yield from _post(site, "question", question_id)) if question_id else None
    if not question:
        # Questions and answers share one series of ids, and the site takes either in both forms.
        post_id = question_id or linked_id
        if answer := (yield from _post(site, "answer", post_id)):
            question = yield from _post(site, "question", answer["question_id"])
            linked_id = post_id
        elif not question_id:
            question, linked_id = (yield from _post(site, "question", post_id)), 0
    if not question:
        message = f"{site} has no such post; it may have been deleted, merged or moved."
        where = Advice(" with ", Option("provider", "stackoverflow"))
        raise WsearchError("rejected", message, Message("Search for its title", where, "."))
    answers, notices = yield from _answers(site, question, linked_id)
    base_url = f"https://{site}/q/{question['question_id']}"
    posts = {question["question_id"]: question} | {each["answer_id"]: each for each in answers}
    comments: list[Json] = []
    try:
        comments = yield from _upvoted_comments(site, list(posts)[:_IDS_PER_REQUEST])
    except (WsearchError, ShapeError) as error:
        notices.append(Notice("incomplete", f"The comments were not read: {error}"))
    about = facts(site, question_facts(question), "only the most upvoted comments are included")
    parts = [text_part(about)]
    for post_id, post in posts.items():
        kind = "Question" if post is question else "Answer"
        anchor = "question" if post is question else f"answer-{post_id}"
        parts.append(_part(kind, post, base_url, (anchor, str(post_id))))
        own = [comment for comment in comments if comment["post_id"] == post_id]
        parts += [_comment(comment, anchor, base_url) for comment in own[:_COMMENTS_PER_POST]]
    title, published = unescaped_at(question, "title"), day_at(question, "creation_date")
    return SitePage(title, parts, published, notices)


def _post(site: str, kind: str, post_id: int) -> Steps[Json | None]:
    """Read a question or an answer. The API answers an unknown id with an empty list."""
    reply = yield Get(f"/{kind}s/{post_id}", {"site": site, "filter": "withbody"})
    return next(iter(_items(reply, kind)), None)


def _items(reply: object, kind: str) -> list[Json]:
    fields = {"question_id": int, f"{kind}_id": int, "body": str}
    return require_objects(require_object(reply).get("items"), **fields)


def _answers(site: str, question: Json, linked_id: int) -> Steps[tuple[list[Json], list[Notice]]]:
    """Read the answers: the linked one, then the accepted one, then the rest by score."""
    answers: dict[int, Json] = {}
    params = _BY_VOTES | {"site": site}
    has_more, page = question.get("answer_count") != 0, 0
    while has_more and page < MAX_ANSWER_PAGES:
        page += 1
        reply = yield Get(f"/questions/{question['question_id']}/answers", params | {"page": page})
        answers |= {answer["answer_id"]: answer for answer in _items(reply, "answer")}
        has_more = reply.get("has_more") is True
    notices = []
    if has_more:
        for wanted in (linked_id, integer_at(question, "accepted_answer_id")):
            if wanted and wanted not in answers:
                answer = yield from _post(site, "answer", wanted)
                if answer and answer["question_id"] == question["question_id"]:
                    answers[wanted] = answer
        message = (
            f"Only {len(answers)} answers were read; those with the lowest scores are missing."
        )
        notices.append(Notice("incomplete", message))
    if linked_id and linked_id not in answers:
        message = f"This question has no answer {linked_id}; it may have been deleted."
        notices.append(Notice("not_found", message))

    def order(answer: Json) -> tuple[bool, bool, int]:
        is_linked, is_accepted = answer["answer_id"] == linked_id, answer.get("is_accepted") is True
        return not is_linked, not is_accepted, -(integer_at(answer, "score") or 0)

    return sorted(answers.values(), key=order), notices


def _upvoted_comments(site: str, post_ids: list[int]) -> Steps[list[Json]]:
    """Read the 100 best comments on the posts, in one request, as the daily quota is small."""
    reply = yield Get(f"/posts/{';'.join(map(str, post_ids))}/comments", _BY_VOTES | {"site": site})
    items = require_object(reply).get("items")
    comments = require_objects(items, comment_id=int, post_id=int, score=int, body=str)
    return sorted((each for each in comments if each["score"] > 0), key=lambda c: -c["score"])


def _comment(comment: Json, on: str, base_url: str) -> Part:
    label = facts(
        f"Comment by {_author(comment)} on #{on}", day_at(comment, "creation_date"), score(comment)
    )
    anchors = (f"comment{comment['comment_id']}_{comment['post_id']}",)
    return Part("post", label, comment["body"], "html", anchors, depth=1, base_url=base_url)


def _author(post: Json) -> str:
    return unescaped_at(post, "owner.display_name") or "an unknown user"


def _part(kind: str, post: Json, base_url: str, anchors: tuple[str, ...]) -> Part:
    created, edited = day_at(post, "creation_date"), day_at(post, "last_edit_date")
    label = facts(
        f"{'Accepted answer' if post.get('is_accepted') is True else kind} by {_author(post)}",
        created,
        f"edited {edited}" if edited not in (None, created) else "",
        score(post),
        unescaped_at(post, "content_license") or "CC BY-SA",
    )
    return Part("post", label, post["body"], syntax="html", anchors=anchors, base_url=base_url)
