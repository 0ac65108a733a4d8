"""Made-up issues, questions and threads, in the shapes that the sites' APIs give them."""

from base64 import encodebytes
from datetime import UTC, datetime, timedelta

REPO = "acme/widget"
PAGE = f"https://github.com/{REPO}"
SHA = "0123456789abcdef0123456789abcdef01234567"
PATCH = "@@ -1,2 +1,2 @@\n import os\n-retries = 0\n+retries = 3"
SOURCE_FILE = "".join(f"value_{number} = {number}\n" for number in range(1, 41))
START = datetime(2025, 3, 1, tzinfo=UTC)


def iso(hours):
    return (START + timedelta(hours=hours)).strftime("%Y-%m-%dT%H:%M:%SZ")


def unix(hours):
    return int(START.timestamp()) + hours * 3600


def written(login, hours, body, association="NONE"):
    return {
        "user": login and {"login": login},
        "created_at": iso(hours),
        "author_association": association,
        "body": body,
        "reactions": {"total_count": 0, "+1": 0, "-1": 0},
    }


def issue(number=1, **changes):
    return {
        "id": 9000 + number,
        "number": number,
        "title": "Pool hangs after fork",
        "html_url": f"{PAGE}/issues/{number}",
        "state": "closed",
        "state_reason": "completed",
        "closed_at": iso(2400),
        "closed_by": {"login": "maria"},
        "labels": [{"name": "bug"}],
        "comments": 0,
        **written("reporter", 0, "<!-- Describe the bug -->\r\nThe pool hangs after `os.fork()`."),
    } | changes


def comment(number, body=None, login="", association="NONE", on=1, **changes):
    login = f"user{number}" if login == "" else login
    return {
        "id": number,
        "html_url": f"{PAGE}/issues/{on}#issuecomment-{number}",
        **written(login, number, body or f"Comment number {number}.", association),
    } | changes


def pull(number=2, **changes):
    return issue(number, title="Retry three times", html_url=f"{PAGE}/pull/{number}") | {
        "body": "Fixes the hang.",
        "state_reason": None,
        "head": {"label": "reporter:retry"},
        "base": {"ref": "main"},
        "draft": False,
        "merged_at": iso(2400),
        "merged_by": {"login": "maria"},
        "review_comments": 0,
        "changed_files": 1,
        "additions": 1,
        "deletions": 1,
        **changes,
    }


def review(number, state, body="", hours=5):
    fields = written("maria", hours, body, "OWNER")
    return fields | {"id": number, "state": state, "submitted_at": fields.pop("created_at")}


def line_comment(number, body, **changes):
    where = {"path": "pool.py", "line": None, "original_line": 2, "diff_hunk": PATCH}
    return comment(number, body) | where | changes


def changed_file(name="pool.py", **changes):
    counts = {"additions": 1, "deletions": 1, "changes": 2}
    return {"filename": name, "status": "modified", "patch": PATCH, **counts} | changes


def commit(**changes):
    author = {"name": "Maria", "email": "maria@example.org", "date": iso(0)}
    return {
        "sha": SHA,
        "commit": {"message": "Retry three times\n\nOnce was not enough.", "author": author},
        "author": {"login": "maria"},
        "parents": [{"sha": SHA[::-1]}],
        "stats": {"additions": 1, "deletions": 1},
        "files": [changed_file()],
    } | changes


def repository(name=REPO, **changes):
    return {
        "full_name": name,
        "html_url": f"https://github.com/{name}",
        "description": "A pool of widgets",
        "stargazers_count": 1200,
        "forks_count": 30,
        "language": "Python",
        "license": {"spdx_id": "MIT"},
        "private": False,
        "archived": False,
        "default_branch": "main",
        "pushed_at": iso(0),
    } | changes


def file(path, text, ref="main"):
    return {
        "type": "file",
        "name": path.rpartition("/")[2],
        "path": path,
        "size": len(text),
        "html_url": f"{PAGE}/blob/{ref}/{path}",
        "encoding": "base64",
        "content": encodebytes(text.encode()).decode(),
    }


def release(tag, **changes):
    return {
        "tag_name": tag,
        "name": tag,
        "html_url": f"{PAGE}/releases/tag/{tag}",
        "author": {"login": "maria"},
        "published_at": iso(0),
        "body": f"## Fixed\r\n\r\n- The hang, in {tag}.",
        "assets": [{"browser_download_url": f"{PAGE}/releases/download/{tag}/widget.whl"}],
    } | changes


def gist(**changes):
    files = {
        "retry.py": {"filename": "retry.py", "language": "Python", "content": "# Retry\nn = 3\n"}
    }
    about = {"description": "Retry helper", "owner": {"login": "maria"}, "created_at": iso(0)}
    return {"files": files, "comments": 0, **about} | changes


def _exchange_post(name, score, body):
    return {
        "owner": {"display_name": name},
        "score": score,
        "creation_date": unix(0),
        "content_license": "CC BY-SA 4.0",
        "body": body,
    }


def question(number=100, **changes):
    return {
        "question_id": number,
        "title": "Why does &quot;Vec&lt;T&gt;&quot; not grow?",
        "link": f"https://stackoverflow.com/questions/{number}/why",
        "tags": ["rust"],
        "answer_count": 3,
        "accepted_answer_id": 102,
        **_exchange_post("Ren&#233;", 42, "<p>My <code>Vec&lt;T&gt;</code> stays empty.</p>"),
    } | changes


def remark(number, score, on, body):
    return {"comment_id": number, "post_id": on} | _exchange_post(f"critic{number}", score, body)


def answer(number, score, to=100, **changes):
    body = (
        f"<p>Answer {number}.</p><pre><code>if a &lt; b {{\n    v.push({number});\n}}</code></pre>"
    )
    ids = {"answer_id": number, "question_id": to, "is_accepted": False}
    return ids | _exchange_post(f"helper{number}", score, body) | changes


def story(number=500, *children, **changes):
    return news_comment(number, *children) | {
        "type": "story",
        "title": "Widgets considered useful",
        "url": "https://blog.example.org/widgets",
        "text": None,
        "points": 321,
        **changes,
    }


def news_comment(number, *children, **changes):
    return {
        "id": number,
        "type": "comment",
        "author": f"reader{number}",
        "title": None,
        "text": f"Remark {number}, isn&#x27;t it?<p>More on {number}.",
        "points": None,
        "created_at": iso(0),
        "story_id": 500,
        "children": list(children),
    } | changes


def story_hit(number, **changes):
    fields = {key: story(number)[key] for key in ("title", "url", "points", "created_at")}
    return fields | {"objectID": str(number), "num_comments": 3} | changes


def code_match(number, **changes):
    line = {"line": "\tretries = 3", "lineNumber": 9, "offsetAndLengths": [[1, 7]]}
    return {
        "type": "content",
        "repository": f"github.com/{REPO}",
        "path": f"src/pool{number}.py",
        "commit": SHA,
        "repoStars": 1200,
        "language": "Python",
        "lineMatches": [line],
    } | changes


def code_snippet(number, **changes):
    return {
        "libraryId": f"/{REPO}",
        "rank": number,
        "codeTitle": f"Example {number}",
        "codeDescription": "Opens a pool.",
        "codeId": f"https://docs.example.org/pool{number}#_snippet_0",
        "codeList": [{"language": "python", "code": "with Pool() as pool:\n    pool.run()"}],
    } | changes
