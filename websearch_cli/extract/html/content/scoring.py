"""The fitted model: how likely each segment is to be main content."""

import json
import math
from functools import cache
from pathlib import Path
from typing import Any

from .features import page_features
from .segments import SegmentedPage

WEIGHTS_FILE = Path(__file__).with_name("main_content.json")

# A leaf's value, or (column, threshold, the tree for values up to it, the tree for the rest).
Tree = float | tuple[int, float, Any, Any]


class Model:
    def __init__(self, weights: dict[str, Any]) -> None:
        self._names, self._words = weights["names"], weights["words"]
        self._features: list[str] = weights["features"]
        self._trees = [self._numbered(tree) for tree in weights["trees"]]

    def probabilities(self, page: SegmentedPage) -> list[float]:
        columns = page_features(page, self._names, self._words)
        rows = zip(*(columns[name] for name in self._features), strict=True)
        return [1 / (1 + math.exp(-sum_of_trees(self._trees, row))) for row in rows]

    def _numbered(self, node: Any) -> Tree:
        """The file names each feature. A column's number is quicker to look up."""
        if not isinstance(node, list):
            return float(node)
        feature, threshold, low, high = node
        return self._features.index(feature), threshold, self._numbered(low), self._numbered(high)


def sum_of_trees(trees: list[Tree], row: tuple[float, ...]) -> float:
    total = 0.0
    for node in trees:
        while isinstance(node, tuple):
            column, threshold, low, high = node
            node = low if row[column] <= threshold else high
        total += node
    return total


@cache
def shipped_model() -> Model:
    return Model(json.loads(WEIGHTS_FILE.read_bytes()))
