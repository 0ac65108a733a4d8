"""Fit the main-content model: `python -m tests.scripts.training.main_content`."""

import difflib
import gc
import json
import re
from collections import Counter
from itertools import chain
from operator import add
from typing import NamedTuple

import lightgbm
import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits
from turbohtml import Text

from tests.scripts.training.pages import fold_of, technical_pages, training_pages
from websearch_cli.extract.build.check import Check
from websearch_cli.extract.html.clean.visible import visible_part
from websearch_cli.extract.html.content.features import name_words, page_features, text_words
from websearch_cli.extract.html.content.posts import mark_posts
from websearch_cli.extract.html.content.scoring import WEIGHTS_FILE
from websearch_cli.extract.html.content.segments import SegmentedPage
from websearch_cli.extract.html.dom import parse

SEED = 0
TREES = 60
BOOSTING = {
    "objective": "cross_entropy",
    "num_leaves": 16,
    "learning_rate": 0.18,
    "max_bin": 31,
    "feature_fraction": 0.4,
    "min_sum_hessian_in_leaf": 50,
    "lambda_l2": 50,
    "use_missing": False,
    "seed": SEED,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}
CREDIT = (
    "Fitted on the development split of WCXB v1.0, the Web Content eXtraction Benchmark, by "
    "Murrough Foley (2026), CC BY 4.0: "
    "https://github.com/Murrough-Foley/web-content-extraction-benchmark"
)


class Example(NamedTuple):
    """A page. Each list and array has one entry for each segment."""

    fold: int
    segmented: SegmentedPage
    names: list[list[str]]
    words: list[set[str]]
    labels: np.ndarray
    weights: np.ndarray


def words_in(text):
    return re.findall(r"[^\W_]+", text.lower())


def words_of(segment):
    """Return a segment's words. Its own text has no space between neighbouring cells or lines."""
    texts = ([node.data] if isinstance(node, Text) else node.strings for node in segment.nodes)
    return words_in(" ".join(chain.from_iterable(texts)))


def trigrams(words):
    return list(zip(words, words[1:], words[2:], strict=False))


def labels_of(segments, truth):
    """Return the share of each segment's words that belongs to the labelled text.

    The texts are aligned, so that a heading counts and its copy in a table of contents does not.
    """
    page, wanted = [word for words in segments for word in words], trigrams(truth)
    matched, unused = np.zeros(len(page)), Counter(wanted)
    matcher = difflib.SequenceMatcher(None, trigrams(page), wanted, autojunk=False)
    for start, wanted_start, length in matcher.get_matching_blocks()[:-1]:
        matched[start : start + length + 2] = 1
        unused.subtract(wanted[wanted_start : wanted_start + length])
    labels, start = [], 0
    for words in segments:
        share = matched[start : start + len(words)].mean() if words else 0.0
        start += len(words)
        # A label may give the parts of a page in another order.
        own = trigrams(words)
        if share < 0.5 and sum(unused[trigram] > 0 for trigram in own) > 0.7 * len(own):
            unused.subtract(own)
            share = 1.0
        labels.append(share)
    return np.array(labels)


def example_of(page):
    body = visible_part(parse(page["html"]), Check(len(page["html"]))).body
    mark_posts(body)
    segmented = SegmentedPage(body)
    if not segmented.segments:
        return None
    segments = [words_of(segment) for segment in segmented.segments]
    truth = words_in(page["main_text"])
    # A segment counts as much as it can change its page's F1, and no page outweighs the others.
    weights = np.minimum([(len(words) + 3) / (len(truth) + 100) for words in segments], 0.15)
    weights *= 100 / max(1, weights.sum() / 3)
    names = segmented.inherit([sorted(words) for words in name_words(segmented)], add)
    labels = labels_of(segments, truth)
    return Example(fold_of(page), segmented, names, text_words(segmented), labels, weights)


def examples_of(pages):
    held_out = {page["url"] for page in technical_pages()}
    examples = (example_of(page) for page in pages if page["url"] not in held_out)
    return [example for example in examples if example]


def word_weights(examples, field, least_pages, inverse_penalty):
    """Fit a logistic regression on the words in this field, and return those that matter."""
    pages = Counter(word for e in examples for word in set().union(*getattr(e, field)))
    vocabulary = sorted(word for word, count in pages.items() if count >= least_pages)
    counts = CountVectorizer(analyzer=list, vocabulary=vocabulary).transform(
        words for example in examples for words in getattr(example, field)
    )
    model = LogisticRegression(C=inverse_penalty, solver="liblinear", tol=0.01, random_state=SEED)
    model.fit(counts, stacked(examples, "labels") > 0.5, stacked(examples, "weights"))
    weights = zip(vocabulary, model.coef_[0].tolist(), strict=True)
    return {word: round(weight, 2) for word, weight in weights if abs(weight) >= 0.03}


def both_word_weights(examples):
    return word_weights(examples, "names", 6, 0.02), word_weights(examples, "words", 10, 0.1)


def stacked(examples, field):
    return np.concatenate([getattr(example, field) for example in examples])


def tree_of(node, features):
    if "leaf_value" in node:
        return round(node["leaf_value"], 4)
    branches = (tree_of(node[side], features) for side in ("left_child", "right_child"))
    return [features[node["split_feature"]], float(f"{node['threshold']:.5g}"), *branches]


def fit(examples):
    """Return the weights of a model fitted on these examples."""
    examples = sorted(examples, key=lambda example: example.fold)
    rows = []
    with threadpool_limits(1):
        # The trees must see word scores as on a new site, so a fold's come from the other folds.
        for fold in sorted({example.fold for example in examples}):
            weights = both_word_weights([e for e in examples if e.fold != fold])
            for example in (e for e in examples if e.fold == fold):
                columns = page_features(example.segmented, *weights)
                rows.append(np.array(list(columns.values()), dtype=np.float64).T)
        names, words = both_word_weights(examples)
    labels, weights = stacked(examples, "labels"), stacked(examples, "weights")
    booster = lightgbm.train(
        BOOSTING, lightgbm.Dataset(np.vstack(rows), labels, weight=weights), TREES
    )
    trees = [tree_of(t["tree_structure"], list(columns)) for t in booster.dump_model()["tree_info"]]
    return {
        "credit": CREDIT,
        "features": list(columns),
        "names": names,
        "words": words,
        "trees": trees,
    }


def write(weights):
    text = json.dumps(weights, separators=(",", ":"))
    WEIGHTS_FILE.write_text(text + "\n", encoding="utf-8")
    print(f"Wrote {len(text) // 1000} KB to {WEIGHTS_FILE.name}.")


def main():
    gc.disable()  # The examples are millions of objects that all stay in use.
    write(fit(examples_of(training_pages())))


if __name__ == "__main__":
    main()
