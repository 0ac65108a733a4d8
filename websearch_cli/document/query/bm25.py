"""The two halves of BM25. A text's score is the sum over terms of rarity times saturation."""

from math import log

# BM25's k1 and b.
_SATURATION = 0.9
_LENGTH_EFFECT = 0.75
# Above 1, so that several common words do not drown one rare term.
_RARITY_POWER = 1.3


def rarity(holding: float, total: float) -> float:
    """The weight of a term that `holding` of `total` texts hold."""
    return float(
        log(1 + (max(total - holding, 0) + 0.5) / (max(holding, 1) + 0.5)) ** _RARITY_POWER
    )


def saturation(frequency: float, relative_length: float = 1.0) -> float:
    """What a term's hits in a text are worth: 1 for one hit in a text of the usual length."""
    damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * relative_length)
    return frequency * (_SATURATION + 1) / (frequency + damping)
