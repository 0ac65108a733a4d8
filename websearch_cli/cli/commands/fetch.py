"""`wsearch fetch`."""

import gc
import os
import re
from typing import Annotated

import typer

from ...errors import WsearchError
from ...models.requests import FetchRequest, LocalFile, parse_request
from ...settings.table import READERS
from ...urls import with_scheme
from .. import list_options as lists
from .. import options as o
from ..printing import NoPager, Printer, chosen_format
from ..routing import are_result_numbers
from ..showing import show_pages

_FORMATS = ("table", "text", "json", "markdown")

app = o.new_app()


@app.command()
def fetch(
    urls: Annotated[
        list[str],
        typer.Argument(
            metavar="URL...",
            help="Public pages, ./FILE, - for stdin, or a search's result numbers.",
        ),
    ],
    query: Annotated[
        list[str] | None,
        o.value_option("TEXT", "Only the passages about this. Repeatable.", "-q", "--query"),
    ] = None,
    also: o.Also = None,
    find: Annotated[
        list[str] | None, o.value_option("TEXT", "Every place with this exact text. Repeatable.")
    ] = None,
    outline: Annotated[
        bool, typer.Option("--outline", help="List the headings, with anchors and sizes.")
    ] = False,
    section: Annotated[
        list[str] | None, o.value_option("ID", "Only this section, by anchor or title. Repeatable.")
    ] = None,
    full: Annotated[
        bool, typer.Option("--full", help="All visible text, not only the main content.")
    ] = False,
    links: Annotated[
        bool | None,
        typer.Option(
            "--links/--no-links", help="Link targets. On, except in passages.", show_default=False
        ),
    ] = None,
    map: Annotated[
        bool, typer.Option("--map", help="List the site's pages, ranked by --query if given.")
    ] = False,
    render: Annotated[
        bool, typer.Option("--render", help="Run the page's JavaScript in an installed browser.")
    ] = False,
    via: Annotated[
        str | None, o.value_option("|".join(READERS), "Have this provider read the page.")
    ] = None,
    offset: Annotated[
        str | None, o.value_option("N", "Continue a long page from its next_offset.")
    ] = None,
    allow_private: o.AllowPrivate = None,
    sanitize: Annotated[
        bool | None,
        typer.Option(
            "--sanitize/--no-sanitize",
            help="Refuse, or fetch, a URL that holds a secret.",
            show_default=False,
        ),
    ] = None,
    keep: o.Keep = None,
    max_tokens: o.MaxTokens = None,
    output: lists.Output = None,
    force: lists.Force = False,
    resume: lists.Resume = False,
    no_pager: NoPager = False,
    no_cache: o.NoCache = False,
    timeout: o.Timeout = None,
    verbose: o.Verbose = False,
    output_format: Annotated[
        str | None, o.value_option("|".join(_FORMATS), "table is rendered Markdown.", "--format")
    ] = None,
    as_json: o.AsJson = False,
) -> None:
    """Read pages as Markdown.

    \b
    Examples:
      wsearch fetch https://docs.python.org/3/library/asyncio-task.html#timeouts
      wsearch fetch https://peps.python.org/pep-0008/ --query "line length"
      wsearch fetch https://man.archlinux.org/man/bash.1 --find='<<<'
      wsearch fetch https://docs.python.org/3/ --map -q asyncio.gather
    """
    gc.enable()
    # `$(cat urls.txt)` passes on a saved file's BOM and carriage returns.
    urls = [url for word in urls if (url := word.strip("\ufeff\r\n \t"))]
    files = {word: _read(word) for word in dict.fromkeys(urls) if re.match(o.PATH, word)}
    urls = _with_results(urls)
    _check_urls([word for word in urls if word not in files])
    request = parse_request(
        FetchRequest,
        urls=[files[word].name if word in files else word for word in urls],
        query=query,
        also=also,
        find=find,
        outline=outline,
        section=section,
        full=full,
        links=links,
        map=map,
        render=render,
        via=via,
        offset=offset,
        allow_private=allow_private,
        sanitize=sanitize,
        keep=keep,
        max_tokens=max_tokens,
        no_cache=no_cache,
        timeout=timeout,
    )._replace(files=tuple(files.values()))
    chosen = chosen_format(output_format, as_json, _FORMATS)
    if target := lists.output_target(output, force, resume):
        from ..batch import run_batch

        return run_batch(request, None, target, chosen, verbose)
    printer = Printer(chosen, pager=not no_pager, verbose=verbose)
    return show_pages(request, printer)


def _read(typed: str) -> LocalFile:
    """Read standard input or a file. The last `#` starts a fragment, unless a file is so named."""
    is_whole_name = "#" not in typed or os.path.exists(os.path.expanduser(typed))
    path, mark, fragment = (typed, "", "") if is_whole_name else typed.rpartition("#")
    name = path.replace("#", "%23") + mark + fragment
    return LocalFile(name, path, o.read_bytes(os.path.expanduser(path)))


def _check_urls(words: list[str]) -> None:
    for word in words:
        if os.path.isfile(word):  # Its name would go to a DNS server, and to whoever owns it.
            hint = f"For the file, write ./{word}; for a site, https://{word}."
            raise WsearchError("usage", f"{word} may be a file or a site.", hint)
    if words and not any(":" in with_scheme(word) for word in words):
        message = "fetch needs URLs, such as https://example.org, or a path, such as ./notes.md."
        raise WsearchError("usage", message, o.search_hint(["fetch", *words]))


def _with_results(words: list[str]) -> list[str]:
    """Replace result numbers with their URLs."""
    numbers = [word for word in words if are_result_numbers([word])]
    if not numbers:
        return words
    from ..results import recall, required, urls_of

    if not (last := required(recall(), "`fetch N`") if numbers == words else recall()):
        return words
    return [url for word in words for url in (urls_of(last, [word]) if word in numbers else [word])]
