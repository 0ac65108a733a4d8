"""Positions in a text file, by line."""

from itertools import accumulate


class Lines:
    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")
        self.starts = [0, *accumulate(len(line) + 1 for line in self.lines)]

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, number: int) -> str:
        """The line with this number, from 0. Those past the end are empty."""
        return self.lines[number] if number < len(self.lines) else ""

    def indents(self) -> list[int]:
        """Each line's indent, or -1 if it is blank, as are a few more lines past the end."""
        wide = map(str.expandtabs, self.lines)
        return [len(line) - len(line.lstrip()) if line.strip() else -1 for line in wide] + [-1] * 3

    def span(self, first: int, stop: int) -> tuple[int, int]:
        """Where the lines from `first` up to `stop` are, without blank ones at the end."""
        while stop > first + 1 and not self[stop - 1].strip():
            stop -= 1
        return self.starts[first], self.starts[min(stop, len(self.lines))] - 1
