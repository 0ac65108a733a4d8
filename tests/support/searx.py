"""Debian's searx, searching Debian's copy of the Python documentation, both on loopback."""

import functools
import html
import os
import re
import shutil
import socket
import sqlite3
import subprocess
import threading
import time
from contextlib import closing, contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

DOCS = Path("/usr/share/doc/python3.11/html")
EXAMPLE_SETTINGS = Path("/usr/share/doc/searx/examples/settings.yml")
INSTALLED = (
    bool(shutil.which("searx-run")) and EXAMPLE_SETTINGS.exists() and (DOCS / "library").exists()
)

_ENGINE = """
engines:
  - name: docs
    engine: sqlite
    shortcut: docs
    categories: general
    database: {database}
    result_template: default.html
    query_str: >-
      SELECT url, title, snippet(docs, 2, '', '', '...', 24) AS content
      FROM docs WHERE docs MATCH :query ORDER BY rank

"""


class _Docs(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def _index(database, docs_url):
    with closing(sqlite3.connect(database)) as db, db:
        db.execute("CREATE VIRTUAL TABLE docs USING fts5(url UNINDEXED, title, content)")
        for path in sorted(DOCS.glob("library/*.html")):
            source = path.read_text("utf-8")
            title = re.search(r"<title>(.*?)</title>", source, re.S)[1]
            text = re.sub(r"(?s)<pre>.*?</pre>|<[^>]+>|¶", "", source.partition('role="main">')[2])
            row = (f"{docs_url}/library/{path.name}", html.unescape(title), html.unescape(text))
            db.execute("INSERT INTO docs VALUES (?, ?, ?)", row)


def _settings(folder, port):
    text = EXAMPLE_SETTINGS.read_text("utf-8")
    engine = _ENGINE.format(database=folder / "docs.sqlite3")
    text, replaced = re.subn(r"(?ms)^engines:.*?(?=^[a-z_]+ ?:)", engine, text)
    assert replaced == 1
    text = re.sub(r"(?m)^(\s+port ?:).*", rf"\1 {port}", text).replace(
        "ultrasecretkey", "for-tests"
    )
    (folder / "settings.yml").write_text(text, "utf-8")
    return str(folder / "settings.yml")


@contextmanager
def running(folder):
    """Yields the instance's URL."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(_Docs, directory=DOCS)) as docs:
        threading.Thread(target=docs.serve_forever, daemon=True).start()
        _index(folder / "docs.sqlite3", f"http://127.0.0.1:{docs.server_port}")
        env = {
            "PATH": os.defpath,
            "HOME": str(folder),
            "SEARX_SETTINGS_PATH": _settings(folder, port),
        }
        with (folder / "searx.log").open("w") as log:
            process = subprocess.Popen(["searx-run"], env=env, stdout=log, stderr=log)
        try:
            while process.poll() is None and not _listens(port):
                time.sleep(0.1)
            assert process.poll() is None, (folder / "searx.log").read_text()
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()
            process.wait()
            docs.shutdown()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
