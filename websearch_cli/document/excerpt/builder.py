"""Laying out chosen spans under their headings, terms and table headers, with every gap marked."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from math import inf

from ...models.selection import Step
from ...text import plural
from ..index import GAP, LABELS, MOST_ALIASES, DocumentIndex, Span, page_mark
from .labels import head

# Closes a section, term or table when what follows stands under no heading that could be repeated.
TOP_LEVEL = "[… not part of the above]"

# Definitions are shown in groups 0 and up, and all else in this one.
LAST_GROUP = 20

_LONGEST_BLANK = 200

# A block that a span stands under, as the spans that show it. A term comes with its aliases.
Context = tuple[Span, ...]


class ExcerptBuilder:
    """An excerpt that grows a step at a time.

    What stands between two spans depends on those two alone, so a new span changes only its own
    part and the next one, and every step's size is exact.
    """

    def __init__(self, doc: DocumentIndex, *, links: bool, in_page_order: bool = False) -> None:
        self.doc = doc
        self._in_page_order = in_page_order
        self.links = links
        self.steps: list[Step] = []
        # The spans in the order shown, with their parts' keys and lengths.
        self._keys: list[int] = []
        self._spans: list[Span] = []
        self._sizes: dict[int, int] = {}
        # The same spans in page order.
        self._shown: list[Span] = []
        self._contexts: dict[int, Context] = {}

    def add(
        self, spans: Iterable[Span], rank: float, group: int = LAST_GROUP, offset: int | None = None
    ) -> None:
        """Add a step. The excerpt is ordered by group, and each group is in page order."""
        parts: dict[int, str] = {}
        group = LAST_GROUP if self._in_page_order else group
        length = len(self.doc.text) + 1
        for span in spans:
            for new in list(self._not_shown(span)):
                self._shown.insert(bisect_left(self._shown, new), new)
                key = group * length + new.start
                place = bisect_left(self._keys, key)
                self._keys.insert(place, key)
                self._spans.insert(place, new)
                parts[key] = self._part(place)
                is_last = place + 1 == len(self._keys)
                following = (LAST_GROUP + 1) * length if is_last else self._keys[place + 1]
                parts[following] = self._part(place + 1)
        if parts:
            size = sum(len(part) - self._sizes.get(key, 0) for key, part in parts.items())
            self._sizes.update((key, len(part)) for key, part in parts.items())
            self.steps.append(Step(rank, tuple(parts.items()), size, offset))

    def _not_shown(self, span: Span) -> Iterator[Span]:
        block, start, end = span
        place = max(bisect_left(self._shown, span) - 1, 0)
        while place < len(self._shown) and (shown := self._shown[place]).start < end:
            if self.doc.text[start : shown.start].strip():
                yield Span(block, start, shown.start)
            start = max(start, shown.end)
            place += 1
        if self.doc.text[start:end].strip():
            yield Span(block, start, end)

    def _part(self, place: int) -> str:
        """The span at this place with all that leads to it. After the last, the closing text."""
        previous = self._spans[place - 1] if place else None
        if place == len(self._spans):
            assert previous
            is_end = self._is_blank(previous.end, len(self.doc.text))
            return self._closing(previous) + ("" if is_end else f"\n\n{self._gap(previous, None)}")
        span = self._spans[place]
        contexts, note = self._missing_contexts(previous, span)
        parts = []
        for following in [*(each for context in contexts for each in context), span]:
            parts += [self._between(previous, following, note), self._text(following)]
            previous, note = following, ""
        return "".join(parts)

    def _path(self, span: Span) -> list[Context]:
        """What the span stands under, outermost first."""
        blocks, path = self.doc.blocks, list[Context]()
        if self.doc.is_data:  # The gap mark gives its key path instead.
            return path
        if (term := self.doc.term_before(span.block)) is not None:
            path.append(self._context(term))
        for index in self.doc.ancestors(span.block):
            # A reply needs its own author, not every post that led to it.
            if blocks[index].kind != "post" or not (
                blocks[span.block].kind == "post" or any(self._kind(c) == "post" for c in path)
            ):
                path.append(self._context(index))
        path.reverse()
        path += map(self._context, self.doc.rows_above(span.block))
        if self._opens(span) and span.start >= (own := self._context(span.block))[-1].end:
            path.append(own)
        return path

    def _opens(self, span: Span) -> bool:
        """True if what follows the span may be read as standing under its block."""
        kind = self.doc.blocks[span.block].kind
        return not self.doc.is_data and (kind in LABELS or kind in ("item", "row"))

    def _kind(self, context: Context) -> str:
        return self.doc.blocks[context[-1].block].kind

    def _context(self, index: int) -> Context:
        if index not in self._contexts:
            first = index
            while index - first < MOST_ALIASES and self.doc.shares_definition(first - 1):
                first -= 1
            heads = (head(self.doc, each) for each in range(first, index + 1))
            self._contexts[index] = tuple(heads)
        return self._contexts[index]

    def _missing_contexts(self, previous: Span | None, span: Span) -> tuple[list[Context], str]:
        """The contexts to show before `span`, and a note to use in place of a plain gap mark."""
        path = self._path(span)
        if previous is None:
            return path, ""
        before = self._path(previous)
        if self._opens(previous) and self._context(previous.block) not in before[-1:]:
            before.append(self._context(previous.block))
        shared = 0
        while shared < min(len(path), len(before)) and path[shared] == before[shared]:
            shared += 1
        left = [context for context in before[shared:] if self._kind(context) in LABELS]
        opener = path[shared][0] if shared < len(path) else span
        if not left or opener.block == previous.block or self._ends(opener, left):
            return path[shared:], ""
        # With nothing left out, the page's own indentation shows where they end.
        leaves_section = any(self._kind(context) in ("heading", "post") for context in left)
        if self._adjacent(previous, opener) and not leaves_section:
            return path[shared:], ""
        # Without a repeated label, the span would be read as part of what came before it.
        kinds = {"heading"} if any(self._kind(each) == "heading" for each in left) else LABELS
        for place in reversed(range(shared)):
            if self._kind(path[place]) in kinds:
                return path[place:], ""
        return path, TOP_LEVEL

    def _ends(self, opener: Span, left: list[Context]) -> bool:
        """True if a reader who meets `opener` knows that the labels in `left` no longer apply."""
        block = self.doc.blocks[opener.block]
        if block.kind == "heading":
            others = (self.doc.blocks[context[-1].block] for context in left)
            outermost = next((other for other in others if other.kind == "heading"), block)
            return block.level <= outermost.level
        if any(self._kind(context) == "heading" for context in left):
            return block.kind == self._kind(left[0]) == "post"
        if block.kind == "table":
            return self._kind(left[0]) == "table" and block.start < block.end
        return block.kind in LABELS and self._kind(left[0]) in (block.kind, "table")

    def _adjacent(self, previous: Span, span: Span) -> bool:
        return self._is_blank(previous.end, span.start)

    def _is_blank(self, start: int, end: int) -> bool:
        """True if only spaces, rules and a quotation's margin lie between the two positions."""
        if not 0 <= end - start < _LONGEST_BLANK:
            return False
        doc = self.doc
        between = doc.text[start:end]
        if not between.strip(" \t\n>"):
            return True
        is_outside_blocks = doc.blocks[doc.block_at(end - 1)].end <= start
        return is_outside_blocks and not between.strip(" \t\n>-*_")

    def _between(self, previous: Span | None, span: Span, note: str) -> str:
        """What to write between two spans: the page's own spacing, or a marked gap."""
        text, block = self.doc.text, self.doc.blocks[span.block]
        if previous is None:
            is_start = self._is_blank(0, span.start)
            return self._opening(span, "" if is_start else self._gap(None, span))
        anchor = self._anchor(previous, span)
        if self._adjacent(previous, span) and not note:
            shown = self._slice(previous.start, previous.end)
            return anchor + shown[len(shown.rstrip()) :] + text[previous.end : span.start]
        if previous.block == span.block and block.kind != "code" and previous.end < span.start:
            return f" {GAP} "
        previous_kind = self.doc.blocks[previous.block].kind
        in_table = block.kind == "row" and previous_kind in ("table", "row")
        space = "\n" if in_table else "\n\n"
        gap = note + self._place(span) if note else self._gap(previous, span)
        return anchor + self._closing(previous) + space + self._opening(span, gap, space)

    def _gap(self, previous: Span | None, span: Span | None) -> str:
        """A gap mark. It counts what a list has lost, and says where the next span is."""
        count = self._items_between(previous, span)
        mark = f"[… {plural(count, 'more item')}]" if count else GAP
        return mark + self._place(span) if span else mark

    def _place(self, span: Span) -> str:
        """The span's key path, page or line, in a document that may have no headings."""
        doc = self.doc
        if doc.is_data and (path := doc.path(span.block)):
            return f" {{#{path}}}"
        if doc.is_plain and doc.document.is_verbatim:
            return f" {{#L{doc.line_at(span.start)}}}"
        return page_mark(doc.document, span.start)

    def _items_between(self, previous: Span | None, span: Span | None) -> int:
        """How many items the gap leaves out of the lists that the spans beside it are in."""
        doc = self.doc
        first = previous.block if previous else -1
        last = span.block if span else len(doc.blocks)
        ending, starting = doc.lists.get(first, []), doc.lists.get(last, [])
        # A definition is shown out of order, so the next span may lie before it.
        rest = bisect_left(ending, last if last > first else inf) - bisect_right(ending, first)
        if starting is ending:
            return rest
        above = bisect_left(starting, last) - bisect_right(starting, first if last > first else -1)
        return rest + above

    def _opening(self, span: Span, gap: str, space: str = "\n\n") -> str:
        """The gap mark, then the indentation or fence that the span needs after a gap."""
        text, block = self.doc.text, self.doc.blocks[span.block]
        margin = text[self.doc.line_start(block.start) : block.start]
        if span.start > block.start and block.kind != "code":
            line = text[block.start : min(block.end, block.start + 80)]
            margin += line[: len(line) - len(line.lstrip(" >"))]
            return f"{margin}{gap} "
        lead = gap + space if gap else ""
        if span.start == block.start:
            return lead + margin
        fence = margin + text[block.start : block.inner[0]] if block.inner else ""
        return lead + fence + text[self.doc.line_start(span.start) : span.start]

    def _closing(self, span: Span) -> str:
        """The closing fence, if the span stops inside a code block."""
        block = self.doc.blocks[span.block]
        if block.inner and span.end < block.end:
            return "\n" + self.doc.text[block.inner[1] : block.end].strip("\n")
        return ""

    def _anchor(self, previous: Span, span: Span) -> str:
        """The anchor of a label, for `--section`. Of a path of headings only the last has one."""
        block, following = self.doc.blocks[previous.block], self.doc.blocks[span.block]
        if block.kind not in ("heading", "term", "post") or not block.anchors:
            return ""
        if block.kind == following.kind and following.parent == previous.block:
            return "" if block.kind == "heading" else f" {{#{block.anchors[0]}}}"
        # In a source file the label is a line of code, which must stay as it is.
        if following.parent != previous.block or self.doc.document.syntax == "code":
            return ""
        return f" {{#{block.anchors[0]}}}"

    def _text(self, span: Span) -> str:
        block = self.doc.blocks[span.block]
        text = self._slice(span.start, span.end).rstrip()
        if block.kind == "heading" and "\n" in text and span[1:] == (block.start, block.end):
            # An underlined heading leaves no place for an anchor.
            return f"{'#' * block.level} {block.label}"
        return text

    def _slice(self, start: int, end: int) -> str:
        return self.doc.text[start:end] if self.links else self.doc.visible(start, end)
