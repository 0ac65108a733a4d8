"""The fitted model: how likely each segment is to be main content."""

import json
import math
import struct
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import accumulate, repeat
from operator import and_, getitem
from pathlib import Path
from typing import Any

from .features import Columns, page_features
from .segments import Layout

WEIGHTS_FILE = Path(__file__).with_name("main_content.json")
MOST_LEAVES = 16

# A leaf's value, or [feature, threshold, the tree for values up to it, the tree for the rest].
Tree = float | list[Any]


class Forest:
    """Boosted trees, evaluated all at once as in QuickScorer (Lucchese et al., 2015).

    One large integer has a bit for each leaf. A value above a split's threshold clears the leaves
    to its left, and each tree's answer is its first leaf that remains. That takes one step for
    each feature, where walking the trees would take several for each tree.
    """

    def __init__(self, trees: list[Tree]) -> None:
        self._all_leaves = (1 << MOST_LEAVES * len(trees)) - 1
        self._first_leaves = self._all_leaves // ((1 << MOST_LEAVES) - 1)
        self._by_tree = struct.Struct(f"<{len(trees)}H")
        self._leaves: list[dict[int, float]] = []
        self._splits: dict[str, list[tuple[float, int]]] = defaultdict(list)
        for tree in trees:
            self._leaves.append({})
            self._add(tree)
        self._steps = {}
        for feature, splits in self._splits.items():
            thresholds, masks = zip(*sorted(splits), strict=True)
            remaining = list(accumulate(masks, and_, initial=self._all_leaves))
            self._steps[feature] = thresholds, remaining

    def _add(self, tree: Tree) -> int:
        """Add a subtree to the last tree, and return the bits of its leaves."""
        leaves = self._leaves[-1]
        if not isinstance(tree, list):
            bit = 1 << len(leaves)
            leaves[bit] = tree
            return bit << MOST_LEAVES * (len(self._leaves) - 1)
        feature, threshold, left, right = tree
        cleared = self._add(left)
        self._splits[feature].append((threshold, self._all_leaves ^ cleared))
        return cleared | self._add(right)

    def predict(self, columns: Columns) -> list[float]:
        """Return the sum of the trees for each row."""
        shared, varying = self._all_leaves, []
        for feature, (thresholds, remaining) in self._steps.items():
            column = columns[feature]
            masks = {value: remaining[bisect_left(thresholds, value)] for value in set(column)}
            if len(masks) == 1:
                shared &= masks[column[0]]
            else:
                varying.append(map(masks.__getitem__, column))
        rows: Iterable[int] = repeat(shared, len(column))
        for row_masks in varying:
            rows = map(and_, rows, row_masks)
        unpack, length = self._by_tree.unpack, self._by_tree.size
        exits = ((row & ~(row - self._first_leaves)).to_bytes(length, "little") for row in rows)
        return [sum(map(getitem, self._leaves, unpack(bits))) for bits in exits]


class Model:
    def __init__(self, weights: dict[str, Any]) -> None:
        self._names, self._words = weights["names"], weights["words"]
        self._forest = Forest(weights["trees"])

    def probabilities(self, layout: Layout) -> list[float]:
        log_odds = self._forest.predict(page_features(layout, self._names, self._words))
        return [1 / (1 + math.exp(-value)) for value in log_odds]


@cache
def shipped_model() -> Model:
    return Model(json.loads(WEIGHTS_FILE.read_bytes()))
