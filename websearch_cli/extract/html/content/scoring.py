"""The fitted model: how likely each segment is to be main content."""

import json
import math
from functools import cache
from pathlib import Path
from typing import Any

from .features import page_features
from .segments import SegmentedPage

WEIGHTS_FILE = Path(__file__).with_name("main_content.json")

# A leaf's value, or [feature, threshold, the tree for values up to it, the tree for the rest].
Tree = float | list[Any]


class Model:
    def __init__(self, weights: dict[str, Any]) -> None:
        self._names, self._words, self._trees = weights["names"], weights["words"], weights["trees"]

    def probabilities(self, page: SegmentedPage) -> list[float]:
        columns = page_features(page, self._names, self._words)
        rows = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
        return [1 / (1 + math.exp(-sum_of_trees(self._trees, row))) for row in rows]


def sum_of_trees(trees: list[Tree], features: dict[str, float]) -> float:
    total = 0.0
    for node in trees:
        while isinstance(node, list):
            feature, threshold, low, high = node
            node = low if features[feature] <= threshold else high
        total += node
    return total


@cache
def shipped_model() -> Model:
    return Model(json.loads(WEIGHTS_FILE.read_bytes()))
