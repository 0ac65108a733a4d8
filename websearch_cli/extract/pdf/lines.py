"""A page as lines of words, in points from its bottom left corner."""

from collections.abc import Callable
from dataclasses import dataclass, field

# Left, bottom, right and top.
Box = tuple[float, float, float, float]
# A gap this wide, in multiples of the type's size, parts the cells of a table or two columns.
COLUMN_GAP = 1.5
UNREADABLE = "\ufffd"


@dataclass(slots=True)
class Word:
    """A word, or several that are written alike with only spaces between them."""

    text: str
    left: float
    right: float
    struck: bool = False
    url: str = ""

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


@dataclass(slots=True)
class Line:
    baseline: float
    size: float
    is_monospaced: bool = False
    words: list[Word] = field(default_factory=list)
    # Most lines are never taken apart. Until then they are one `Word`, and this gives the parts.
    split: Callable[[], list[Word]] | None = None

    @property
    def text(self) -> str:
        return " ".join([word.text for word in self.words])

    def split_words(self) -> None:
        if self.split:
            self.words, self.split = self.split() or self.words, None

    def words_between(self, left: float, right: float) -> list[Word]:
        self.split_words()
        return [word for word in self.words if left <= word.middle <= right]

    def join_words(self) -> None:
        """Join neighbours that only a space parts, so that later steps have little to go over."""
        self.split = None
        if len(self.words) == 1:
            return
        widest_space = self.size * (0.9 if self.is_monospaced else COLUMN_GAP)
        groups: list[list[Word]] = []
        last = None
        for word in self.words:
            is_near = last and word.left - last.right < widest_space > last.left - word.right
            if last and is_near and word.struck == last.struck and word.url == last.url:
                groups[-1].append(word)
            else:
                groups.append([word])
            last = word
        self.words = [_joined(group) for group in groups]


def _joined(words: list[Word]) -> Word:
    first, last = words[0], words[-1]
    text = " ".join([word.text for word in words])
    return Word(
        text, min(first.left, last.left), max(first.right, last.right), first.struck, first.url
    )


@dataclass(slots=True)
class PdfPage:
    lines: list[Line]
    bottom: float = 0.0
    top: float = 0.0
    # A picture fills it, and there is next to no text.
    is_scan: bool = False
    # Its fonts do not say which characters they draw, but their codes read as English letters.
    is_read_by_codes: bool = False
    is_damaged: bool = False


def turned(box: Box, quarter_turns: int) -> Box:
    """Return the box as it lies once the page is turned anticlockwise."""
    left, bottom, right, top = box
    for _ in range(quarter_turns):
        left, bottom, right, top = -top, left, -bottom, right
    return left, bottom, right, top
