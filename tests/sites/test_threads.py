"""Discourse topics and GitHub's discussions, to their last post."""

import json
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.support import site_data as data
from tests.support.data import needs_data, shared
from tests.support.server import Reply, Server, page
from tests.support.site_data import PAGE, REPO
from tests.support.sites import serving

FIRST_PAGE = (
    '<meta name="generator" content="Discourse 3.4"><link rel="next" href="?page=2">'
    "<h1>Pool hangs</h1><p>Only the first posts."
)


def post(number):
    return {
        "id": 5000 + number,
        "post_number": number,
        "username": f"user{number}",
        "created_at": data.iso(number),
        "cooked": f"<p>Remark {number} on the <code>pool</code>.</p>",
        "accepted_answer": number == 77,
    }


def forum(count, at_once, first_page=FIRST_PAGE):
    """A forum in the folder /talk, which gives `at_once` posts for a request at most."""

    def answer(seen):
        if seen.path == "/talk/t/42.json":
            stream = {
                "posts": list(map(post, range(1, 21))),
                "stream": list(range(5001, 5001 + count)),
            }
            return Reply({"title": "Pool hangs", "posts_count": count, "post_stream": stream})
        if seen.path == "/talk/t/42/posts.json":
            ids = parse_qs(urlsplit(seen.target).query)["post_ids[]"][:at_once]
            return Reply({"post_stream": {"posts": [post(int(each) - 5000) for each in ids]}})
        return page(first_page) if not seen.path.endswith(".json") else Reply({}, 404)

    return Server(answer)


@pytest.fixture
def fetch(wsearch):
    return lambda *arguments: wsearch("fetch", "--allow-private", "--json", *arguments)


@pytest.mark.parametrize(
    ("path", "at_once", "requests"), [("pool-hangs/42", 100, 4), ("42/3", 20, 8)]
)
def test_a_discourse_topic_is_read_to_its_last_post(fetch, wsearch, path, at_once, requests):
    with forum(130, at_once) as server:
        url = f"{server.url}/talk/t/{path}"
        run = fetch(url, "--max-tokens", 0)
        (whole,) = run.json["pages"]
        assert (whole["via"], whole["content"].count("Remark"), run.warnings) == (
            "discourse",
            130,
            [],
        )
        assert "user77 · 2025-03-04 · post 77 · solution" in whole["content"]
        assert "user130" in fetch(url, "--find", "Remark 130 on").json["pages"][0]["content"]
        assert wsearch("fetch", url).code == 1
        assert len(server.seen) == requests


def test_a_topic_is_read_though_its_html_has_no_text(fetch):
    with forum(20, 20, FIRST_PAGE.partition("<h1>")[0]) as server:
        assert "Remark 20" in fetch(f"{server.url}/talk/t/a/42").json["pages"][0]["content"]


def test_a_topic_that_is_not_given_whole_says_so(fetch):
    with forum(130, 0) as server:
        assert fetch(f"{server.url}/talk/t/a/42").warnings == ["incomplete"]
        assert fetch(f"{server.url}/talk/t/a/43").warnings == ["reader", "next_page"]


def test_another_site_with_such_a_path_is_asked_for_nothing_more(fetch, web):
    web.pages["/t/shirt/42"] = page("<p>A shirt.")
    assert (fetch(f"{web.url}/t/shirt/42").warnings, len(web.seen)) == ([], 1)


@needs_data
def test_a_recorded_topic(fetch, web):
    topic = json.loads(shared("recorded/sources/discourse/topic_20_of_22.json").read_bytes())
    rest = [
        post(n) | {"id": each} for n, each in enumerate(topic["post_stream"]["stream"][20:], 90)
    ]
    web.pages = {
        "/t/1": page(FIRST_PAGE),
        "/t/1.json": Reply(topic),
        "/t/1/posts.json": Reply({"post_stream": {"posts": rest}}),
    }
    run = fetch(f"{web.url}/t/1", "--max-tokens", 0)
    assert (run.json["pages"][0]["content"].count(" · post "), run.warnings) == (22, [])


def test_a_discussion_has_its_replies_under_their_comments_and_marks_the_answer(fetch, env):
    url, api = f"{PAGE}/discussions/3", f"/repos/{REPO}/discussions/3"
    comments = [data.comment(number, parent_id=None) for number in range(1, 121)]
    comments[0]["child_comment_count"] = 1
    with serving(env) as sites:
        answer = f"{url}#discussioncomment-120"
        sites.github[api] = data.issue(3, comments=120, answer_html_url=answer)
        sites.github[f"{api}/comments"] = comments
        assert fetch(url, "--max-tokens", 0).warnings == ["incomplete"]
        comments.append(data.comment(121, "A reply.", parent_id=1))
        run = fetch(url, "--max-tokens", 0, "--no-cache")
    (found,) = run.json["pages"]
    assert (found["title"].endswith("discussion #3, answered)"), run.warnings) == (True, [])
    assert found["content"].index("↳ **user121") < found["content"].index("Comment number 2.")
    assert "user120 · 2025-03-06 · marked as the answer" in found["content"]
