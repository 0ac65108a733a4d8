"""Telling the format of a text file from its name, its media type and its start."""

import re

from ...models.document import Source

_CODE_EXTENSIONS = (
    r"pyi?|pyx|[cm]?[jt]sx?|vue|svelte|rs|go|[ch](?:pp|xx)?|cc|hh|mm?|cs|fs|java|kts?|scala|groovy"
    r"|gradle|swift|rb|php|p[lm]|lua|r|jl|exs?|erl|hs|mli?|clj|el|lisp|zig|nim|dart|(?:ba|z|fi)?sh"
    r"|ps1|bat|sql|s?css|less|html?|xml|svg|ya?ml|toml|ini|cfg|conf|properties|tf|nix|proto"
    r"|graphql|cmake|mk|diff|patch|lock|env|dockerfile|makefile|gemfile|gitignore"
)
_CODE_TYPES = r"script|xml|yaml|toml|css|sql|text/x-|application/x-(?:sh|python|ruby|perl)"


def text_format(name: str, media_type: str, text: str) -> Source:
    # Sphinx publishes its sources as index.rst.txt.
    extension = re.sub(r"(?<=\.rst)\.txt$|(?<=\.md)\.txt$", "", name).rpartition(".")[2]
    if "markdown" in media_type or extension in ("md", "mdx", "markdown"):
        return "markdown"
    if media_type.endswith("rst") or extension in ("rst", "rest"):
        return "rst"
    if "json" in media_type or extension in ("json", "jsonl", "ndjson", "ipynb", "geojson"):
        return "json"
    if re.fullmatch(_CODE_EXTENSIONS, extension) or re.search(_CODE_TYPES, media_type):
        return "code"
    head = text[:20_000]
    if head.startswith("#!"):
        return "code"
    if re.match(r'\s*(?:\{\s*"|\[\s*[\[{"])', head):
        return "json"
    # A `#` line alone may be a comment, as in robots.txt.
    has_markdown = re.search(r"(?m)^```|\]\((?:https?://|/)", head)
    if re.fullmatch(r"llms(?:-\w+)?\.txt", name) or (head.startswith("# ") and has_markdown):
        return "markdown"
    return "text"
