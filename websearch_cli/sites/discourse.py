"""A topic on a Discourse forum, to its last post. Its HTML holds only 20 posts a page."""

import re
from functools import partial
from urllib.parse import SplitResult, urlencode

from ..extract.build.compose import Part, text_part
from ..models.http import Json
from ..models.responses import Notice
from ..providers.parsing import list_at, value_at
from ..providers.source_base import day_at, facts, integer_at, line_at, string_at
from ..text import plural
from .base import Get, SitePage, SiteReader, Steps, require_object, require_objects

# The forum's folder, then the topic's id and a post's number. A slug is never only digits.
_TOPIC = r"(.*?)/[tn]/(?:(?![0-9]+/)[^/]+/)?([0-9]{1,12})(?:/(?:([0-9]{1,6})|last))?/?"
_POSTS_PER_REQUEST = 100
# A forum allows 50 requests in 10 seconds.
_MAX_REQUESTS = 40
_MAX_POSTS = 2000


def reader(url: SplitResult) -> SiteReader | None:
    if not (topic := re.fullmatch(_TOPIC, url.path)):
        return None
    address = f"{url.scheme}://{url.netloc}{topic[1]}/t/{topic[2]}"
    return SiteReader("discourse", partial(_topic, address, topic[3]))


def _topic(address: str, linked: str | None) -> Steps[SitePage]:
    topic = require_object((yield Get(f"{address}.json")), title=str, post_stream=dict)
    posts = _posts_by_id(topic)
    stream = [post_id for post_id in list_at(topic, "post_stream.stream") if type(post_id) is int]
    half = _MAX_POSTS // 2
    wanted = stream if len(stream) <= _MAX_POSTS else stream[:half] + stream[-half:]
    for _ in range(_MAX_REQUESTS):
        # A forum may give fewer than were asked for. The rest are asked for again.
        missing = [post_id for post_id in wanted if post_id not in posts][:_POSTS_PER_REQUEST]
        if not missing:
            break
        query = urlencode({"post_ids[]": missing}, doseq=True)
        more = _posts_by_id((yield Get(f"{address}/posts.json?{query}")))
        if not more.keys() - posts.keys():
            break
        posts |= more
    count = len(stream) or integer_at(topic, "posts_count") or len(posts)
    message = f"Only {len(posts)} of the topic's {count} posts were read."
    notices = [Notice("incomplete", message)] if len(posts) < count else []
    ordered = sorted(posts.values(), key=lambda post: post["post_number"])
    solution = next((post["post_number"] for post in ordered if _is_solution(post)), None)
    about = facts(
        plural(len(posts), "post"),
        "closed" if topic.get("closed") is True else "",
        solution and f"the solution is at #post_{solution}",
        linked and f"the link is to #post_{linked}",
    )
    parts = [text_part(about), *(_part(post, address) for post in ordered)]
    return SitePage(line_at(topic, "title"), parts, day_at(topic, "created_at"), notices)


def _posts_by_id(reply: object) -> dict[int, Json]:
    posts = require_objects(value_at(reply, "post_stream.posts"), id=int, post_number=int)
    return {post["id"]: post for post in posts}


def _is_solution(post: Json) -> bool:
    return post.get("accepted_answer") is True


def _part(post: Json, address: str) -> Part:
    parent = integer_at(post, "reply_to_post_number")
    label = facts(
        (line_at(post, "username") or "[removed]") + (" (staff)" if post.get("staff") else ""),
        day_at(post, "created_at"),
        f"post {post['post_number']}",
        f"reply to {parent}" if parent else "",
        "solution" if _is_solution(post) else "",
        "hidden" if post.get("hidden") is True else "",
        # What a moderator did, such as closing the topic. Such a post may have no text.
        line_at(post, "action_code"),
    )
    anchors = (f"post_{post['post_number']}",)
    return Part("post", label, string_at(post, "cooked"), "html", anchors, base_url=address)
