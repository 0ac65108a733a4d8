"""Office files, notebooks and feeds beside markitdown: words kept, tokens and CPU time.

    python -m tests.scripts.benchmarks.office PYTHON_WITH_MARKITDOWN FOLDER [-v]

Words are the distinct ones in a file's own text, read from its XML or JSON with no converter.
Files that either program refuses are counted, and left out of the other figures.
"""

import json
import re
import subprocess
import sys
import zipfile
from html import unescape
from pathlib import Path

from websearch_cli.text import size_of, tokens_in

KINDS = ("docx", "pptx", "xlsx", "epub", "ipynb", "rss", "atom")
SETUPS = {
    "wsearch": """
from websearch_cli.extract.convert import to_document
from websearch_cli.models.http import Download
def read(path):
    document = to_document(Download("file://" + path, "", open(path, "rb").read()))
    title = document.title or ""
    return document.text if title in document.text else f"{title}\\n{document.text}"
""",
    "markitdown": """
from markitdown import MarkItDown
converter = MarkItDown()
def read(path):
    return converter.convert(path).markdown
""",
}
LOOP = """
import json, sys, time
for path in sys.argv[1:]:
    try:
        text = read(path)
    except Exception:
        text = None
    print(json.dumps([text, time.process_time()]))
"""
TEXT_PARTS = (
    r"word/(document|footnotes|endnotes)\.xml|ppt/(slides|notesSlides)/\w+\.xml"
    r"|xl/sharedStrings\.xml"
)


def words(text):
    return set(re.findall(r"[^\W\d_]{2,}", text.lower()))


def without_tags(markup):
    return unescape(re.sub(r"(?s)<(script|style|head)\b.*?</\1>|<[^<>]*>", " ", markup))


def own_text(path):
    if path.suffix == ".ipynb":
        cells = json.loads(path.read_bytes()).get("cells", [])
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        texts = [o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs]
        whole = " ".join("".join(text) for text in [*(cell["source"] for cell in cells), *texts])
        return re.sub(r"\x1b\[[\d;]*m", "", whole)  # Colours.
    if path.suffix in (".rss", ".atom"):
        field = r"(?s)<(title|description|summary|content|content:encoded)(?: [^>]*)?>(.*?)</\1>"
        texts = [text for _, text in re.findall(field, path.read_text(errors="replace"))]
        return without_tags(unescape(re.sub(r"<!\[CDATA\[|\]\]>", "", " ".join(texts))))
    archive = zipfile.ZipFile(path)
    pattern = r".*\.x?html?" if path.suffix == ".epub" else TEXT_PARTS
    names = [name for name in archive.namelist() if re.fullmatch(pattern, name)]
    markup = " ".join(archive.read(name).decode(errors="replace") for name in names)
    if path.suffix == ".epub":
        return without_tags(markup)
    pieces = re.findall(
        r"<(?:[wa]:)?t(?: [^>]*)?>([^<]*)|</(?:[wa]:p|si)>|<[wa]:(?:br|tab)\b", markup
    )
    return unescape("".join(piece or " " for piece in pieces))


def compare(kind, paths, pythons):
    results = {}
    for name, setup in SETUPS.items():
        command = [pythons[name], "-c", setup + LOOP, *map(str, paths)]
        lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        results[name] = [json.loads(line) for line in lines.splitlines()]
    both = [
        n for n in range(len(paths)) if all(rows[n][0] is not None for rows in results.values())
    ]
    wanted = {n: words(own_text(paths[n])) for n in both}
    for name, rows in results.items():
        lost = {n: wanted[n] - words(rows[n][0]) for n in both}
        kept = 1 - sum(map(len, lost.values())) / max(sum(map(len, wanted.values())), 1)
        tokens = sum(tokens_in(size_of(rows[n][0])) for n in both)
        print(
            f"{kind}, {len(both)} files, {name}: {kept:.1%} of words, {tokens} tokens, "
            f"{rows[0][1]:.2f} s to start and read one, {rows[-1][1]:.2f} s for all, "
            f"{sum(text is None for text, _ in rows)} refused"
        )
        if "-v" in sys.argv and name == "wsearch":
            for n, (text, _) in enumerate(rows):
                if lost.get(n) or (text is None and results["markitdown"][n][0]):
                    print("   ", paths[n].name, sorted(lost.get(n, ["(refused)"]))[:12])


if __name__ == "__main__":
    for kind in KINDS:
        if paths := sorted(Path(sys.argv[2]).resolve().rglob(f"*.{kind}")):
            compare(kind, paths, {"wsearch": sys.executable, "markitdown": sys.argv[1]})
