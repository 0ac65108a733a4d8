"""Ranking by meaning, with the static embeddings of the optional `semantic` extra.

WordLlama's two bundled files are read directly. Importing the package would set up logging for the
whole process, and its loader goes to the network for a file that it does not find.
"""

import json
import re
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import Any

from ..excerpt.labels import is_label
from ..index import Check
from .hits import DocumentHits
from .ranking import Match, link_penalty
from .terms import is_plain_words

_TOKENIZER = "tokenizers/l2_supercat_tokenizer_config.json"
_WEIGHTS = "weights/l2_supercat_256.safetensors"
# The model knows English. Names are divided at their capitals.
_WORD = r"[A-Z]?[a-z]{1,30}|[A-Z]{1,30}(?![a-z])"
_MOST_NEAREST = 120
# More text than this would take over half a second.
_MOST_CHARS = 700_000
# Reciprocal rank fusion's constant. A small one trusts the top of either ranking.
_RANK_OFFSET = 10
# The best matches by words stay first, since even a weak match is often right.
_KEPT_FIRST = 2


@cache
def model_folder() -> Path | None:
    """Where the model is, or None if the extra is not installed."""
    spec = find_spec("wordllama")
    if not (spec and spec.origin):
        return None
    folder = Path(spec.origin).parent
    return folder if all((folder / name).is_file() for name in (_TOKENIZER, _WEIGHTS)) else None


def with_nearest(hits: DocumentHits, query: str, matches: list[Match]) -> list[Match]:
    """The matches by words and the chunks nearest in meaning, as one ranking, the best first."""
    if not is_plain_words(query):
        return matches
    if sum(end - start for start, end in hits.scopes) > _MOST_CHARS:
        return matches
    if not (folder := model_folder()):
        return matches
    doc, chunks, texts = hits.doc, [], []
    first, last = doc.block_at(hits.scopes[0].start), doc.block_at(hits.scopes[-1].end)
    for index in range(first, last + 1):
        owner = doc.owner(index)
        label = "" if owner is None else doc.blocks[owner].label[:100]
        for chunk in hits.chunks(index):
            if not is_label(doc, chunk) and link_penalty(doc, chunk) == 1:
                chunks.append(chunk)
                texts.append(f"{label} {doc.visible(chunk.start, chunk.end)}")
    scores = {match.span: 1 / (_RANK_OFFSET + rank) for rank, match in enumerate(matches)}
    for rank, number in enumerate(_nearest(folder, query, texts, hits.check)):
        scores[chunks[number]] = scores.get(chunks[number], 0.0) + 1 / (_RANK_OFFSET + rank)
    top = max(scores.values())
    for rank, match in enumerate(matches[:_KEPT_FIRST]):
        scores[match.span] = top * (1.01 - 0.001 * rank)
    return sorted((Match(score, span) for span, score in scores.items()), reverse=True)


@cache
def _load(folder: Path) -> tuple[dict[str, int], Any]:
    """Each token's number, and the table of token vectors."""
    from safetensors.numpy import load_file

    vocabulary = json.loads((folder / _TOKENIZER).read_bytes())["model"]["vocab"]
    return vocabulary, load_file(folder / _WEIGHTS)["embedding.weight"]


def _tokens(word: str, vocabulary: dict[str, int]) -> list[int]:
    """The word's tokens, longest first. The model's own tokenizer takes 0.15 s to load."""
    rest, tokens = f"▁{word}", []
    while rest:
        length = next(n for n in range(len(rest), 0, -1) if rest[:n] in vocabulary)
        tokens.append(vocabulary[rest[:length]])
        rest = rest[length:]
    return tokens


def _nearest(folder: Path, query: str, texts: Sequence[str], check: Check) -> list[int]:
    """The numbers of the texts whose words' summed vectors point most as the query's do."""
    import numpy as np

    vocabulary, table = _load(folder)
    # Each distinct word is tokenized once, which is several times quicker than the whole page.
    numbers: dict[str, int] = {}
    worded = []
    for text in (query, *texts):
        check()
        words = " ".join(re.findall(_WORD, text)).lower().split()
        worded.append([numbers.setdefault(word, len(numbers)) for word in words])
    spread = np.bincount(list(chain.from_iterable(map(set, worded))))
    vectors = np.empty((len(numbers), table.shape[1]), np.float32)
    for word, number in numbers.items():
        check()
        vectors[number] = table[_tokens(word, vocabulary)].sum(axis=0, dtype=np.float32)
    vectors *= np.log(1 + len(worded) / spread, dtype=np.float32)[:, None]
    asked, similarities = vectors[worded[0]].sum(axis=0), []
    for own in worded[1:]:
        check()
        vector = vectors[own].sum(axis=0)
        similarities.append(float(vector @ asked) / (float(vector @ vector) ** 0.5 or 1.0))
    return sorted(range(len(texts)), key=similarities.__getitem__, reverse=True)[:_MOST_NEAREST]
