"""The formats. Each is a module with `convert(file: File) -> Document`, and a line here.

The line says which files the format accepts, so that its module is imported only for those.
To write Markdown, hand `Part`s to `build.compose`, as `text/notebook.py` does. To keep the file's
own text, add spans to a `build.tree.BlockTree`, as `text/source_code.py` does. Either takes
`file.check`, which holds the deadline and the size bound. A file that breaks the format's rules
gets a notice or a `WsearchError`. Raise `serialize.VERSION`, so that cached files are read anew.
"""

import re
from importlib import import_module
from typing import NamedTuple

from ..errors import WsearchError
from ..models.document import Document
from ..text import clip
from .file import File

_NEVER = "(?!)"
# Servers take TypeScript's .ts for video/mp2t.
_BINARY_TYPES = r"image/(?!svg)|audio/|video/(?!mp2t)|font/|application/(?:x-)?(?:g?zip|tar|wasm)"
_CODE_TYPES = r"script|xml|toml|css|sql|text/x-|application/x-(?:sh|python|ruby|perl)"
_CODE_EXTENSIONS = (
    r"pyi?|pyx|[cm]?[jt]sx?|vue|svelte|rs|go|[ch](?:pp|xx)?|cc|hh|mm?|cs|fs|java|kts?|scala|groovy"
    r"|gradle|swift|rb|php|p[lm]|lua|r|jl|exs?|erl|hs|mli?|clj|el|lisp|zig|nim|dart|(?:ba|z|fi)?sh"
    r"|ps1|bat|sql|s?css|less|html?|xml|svg|toml|ini|cfg|conf|properties|tf|nix|proto"
    r"|graphql|cmake|mk|diff|patch|lock|env|dockerfile|makefile|gemfile|gitignore"
)
# A `#` line alone may be a comment, as in robots.txt.
_MARKDOWN_START = (
    r"\s*(?:#+ |---\s+\w+:|\S.*\n===)(?s:.*?)(?:\n```|\]\((?:https?://|/)|\n\n##+ [\w\[])"
)
_JSON_START = r'\s*(?:\{\s*"|\[\s*[\[{"])'
_NOTEBOOK_START = r'\s*\{\s*(?:"cells"\s*:\s*\[|"nbformat"\s*:)'
# Keys at the margin, until one has something indented under it. Front matter is not a YAML file.
_YAML_START = (
    r"(?!---(?s:.*?)\n---\s++(?![a-z]\w*:))(?:(?:#.*|---|%YAML.*|[a-z][\w.-]*: \S.*)?\n)*+"
    r"[a-z][\w.-]*: *\n(?: *- | +[^\s:]+:| *#)"
)
_FEED_START = (
    r"(?s)\s*(?:(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>)\s*)*+"
    r"<(?:rss|feed|rdf:RDF)[\s>]"
)


class Format(NamedTuple):
    """All but `module` are regular expressions."""

    module: str
    # Found anywhere in the media type.
    types: str = _NEVER
    # The whole extension, without its dot.
    extensions: str = _NEVER
    # A start that proves the format, whatever the file's type and name say.
    signature: str = _NEVER
    # A start that suggests the format, where the type and name say nothing.
    guess: str = _NEVER

    def convert(self, file: File) -> Document:
        document: Document = import_module(f".{self.module}", __package__).convert(file)
        return document


# Where several accept a file, the first is taken.
BINARY_FORMATS = (
    Format("office.file", types="officedocument|epub", signature=r"PK\x03\x04"),
    Format("pdf.file", types="application/pdf", signature=r"\s*%PDF-"),
)
TEXT_FORMATS = (
    Format("feed", types=r"(?:rss|atom)\+xml", signature=_FEED_START),
    Format("html.page", types="html"),
    Format("text.notebook", types="ipynb", extensions="ipynb", signature=_NOTEBOOK_START),
    Format("text.yaml_text", types=r"yaml|oai\.openapi$", extensions="ya?ml", guess=_YAML_START),
    Format("text.json_text", types="json", extensions="(?:nd|geo)?json[lc]?", guess=_JSON_START),
    Format("text.markdown", types="markdown", extensions="mdx?|markdown", guess=_MARKDOWN_START),
    Format("text.rst", types="rst$", extensions="re?st"),
    Format("text.source_code", types=_CODE_TYPES, extensions=_CODE_EXTENSIONS, guess="#!"),
)


def format_of(file: File) -> Format:
    """Choose by signature, then by type, by name and by a guess. What is left is plain text."""
    is_binary = "\0" in file.head[:1024] or bool(re.match(_BINARY_TYPES, file.media_type))
    formats = BINARY_FORMATS if is_binary else (*BINARY_FORMATS, *TEXT_FORMATS)
    chosen = (
        next((f for f in formats if re.match(f.signature, file.head)), None)
        or next((f for f in formats if re.search(f.types, file.media_type)), None)
        or next((f for f in formats if re.fullmatch(f.extensions, file.extension)), None)
        or next((f for f in formats if re.match(f.guess, file.head)), None)
    )
    if is_binary and not chosen:
        raise binary_error(file)
    return chosen or Format("text.markdown" if _is_llms_txt(file) else "text.plain")


def binary_error(file: File) -> WsearchError:
    kind = clip(file.media_type, 80) or "of no stated type"
    return WsearchError(
        "unreadable",
        f"The file holds binary data ({kind}), not text.",
        "wsearch reads HTML, PDF, office files and text. Unpack or convert it first.",
    )


def _is_llms_txt(file: File) -> bool:
    return bool(re.fullmatch(r"llms(?:-\w+)?\.txt", file.name))
