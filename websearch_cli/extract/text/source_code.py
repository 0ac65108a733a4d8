"""Source and configuration files, kept as they are. A definition's first line is a term."""

import re

from ...models.document import Document
from ..build.check import checked
from ..build.tree import BlockTree
from ..file import File
from .lines import Lines

_MODIFIERS = (
    r"(?:(?:export|default|pub(?:\([\w ]+\))?|public|private|protected|internal|static|abstract"
    r"|final|sealed|async|unsafe|const|open|override|data|local) +){0,5}"
)
_KEYWORDS = "def|class|fn|func|fun|function|struct|enum|trait|interface|module|namespace|type|impl"
_DEFINITION = (
    rf"{_MODIFIERS}(?:{_KEYWORDS})(?:<[^<>]*>)?\*? +(?:\([^()]*\) *)?([\w$.]+[?!]?)"
    r"(?= *(?:[(<\[{:=]|$)| +(?:extends|implements|for|struct|interface)\b)"
    # A function in the C family: no keyword, but a type, a name, parameters and a brace.
    r"|(?!(?:else|return|new|case|do)\b)(?:[\w:<>\[\],*&]+ +){0,6}\**"
    r"(?!(?:if|for|while|switch|catch|function)\b)([\w:~$]+)\([^()]*\)[\w ,:<>\[\]|]*\{$"
)
_YAML_KEY = r"""(?:- +name: +(.+)|["']?([^\s#"'][^#"']*?)["']?:(?: +[|>][-+]?)?)$"""
_SECTION = r"\[\[?([^\[\]]+)\]\]?$"
_LONGEST_SIGNATURE = 300
_DEEPEST_TERM = 30


def convert(file: File) -> Document:
    text, extension, check = file.text, file.extension, file.check
    is_yaml = extension in ("yml", "yaml") or "yaml" in file.media_type
    has_sections = extension in ("toml", "ini", "cfg")
    pattern = re.compile(_SECTION if has_sections else _YAML_KEY if is_yaml else _DEFINITION)
    lines, tree = Lines(text), BlockTree(check)
    indents: list[int] = []
    first: int | None = None
    in_string = False

    def end_run(stop: int) -> None:
        nonlocal first
        if first is not None:
            tree.add("code", *lines.span(first, stop))
        first = None

    for number, line in checked(enumerate(lines.lines), check):
        code = line.strip()
        if not code:
            end_run(number)
            continue
        indent = len(line) - len(line.lstrip())
        # The end of a signature or a body stands at the definition's own indent.
        is_closing = code[0] in ")]}{" or code == "end" or (code[0] == "-" and code != "---")
        found = pattern.match(code) if len(code) <= _LONGEST_SIGNATURE and not in_string else None
        while indents and not in_string and indent + (is_closing and not found) <= indents[-1]:
            end_run(number)
            indents.pop()
            tree.leave()
        if found and len(indents) < _DEEPEST_TERM:
            end_run(number)
            tree.close_term()
            name = next(filter(None, found.groups()))
            tree.add("term", *lines.span(number, number + 1), label=name)
            if has_sections:
                tree.open_term()
            else:
                tree.enter()
                indents.append(indent)
        elif first is None:
            first = number
        in_string ^= line.count('"""') % 2 == 1
    end_run(len(lines))
    return Document(text, tree.finish(), (), "code", syntax="code", is_verbatim=True)
