"""Tokens in vendors' formats, built at run time so that no scanner flags the repository."""

import random
import string

ALNUM = string.ascii_letters + string.digits
HEX, UPPER = "0123456789abcdef", string.ascii_uppercase + string.digits
# The prefix is split at `|`; then the alphabet and length of the rest.
FORMATS = [
    ("AK|IA", UPPER, 16),
    ("AI|za", ALNUM + "_-", 35),
    ("ya|29.", ALNUM + "_-", 90),
    ("dop|_v1_", HEX, 64),
    ("gh|p_", ALNUM, 36),
    ("github|_pat_", ALNUM + "_", 82),
    ("gl|pat-", ALNUM + "_-", 20),
    ("np|m_", ALNUM, 36),
    ("py|pi-AgEI", ALNUM + "_-", 150),
    ("dckr|_pat_", ALNUM, 27),
    ("xo|xb-1234567890-1234567890-", ALNUM, 24),
    ("123456789|:AA", ALNUM + "_-", 33),
    ("sk|_live_", ALNUM, 24),
    ("wh|sec_", ALNUM, 32),
    ("shp|at_", HEX, 32),
    ("s|k-", ALNUM, 48),
    ("s|k-proj-", ALNUM + "_-", 120),
    ("s|k-ant-api03-", ALNUM + "_-", 95),
    ("s|k-or-v1-", HEX, 64),
    ("h|f_", string.ascii_letters, 34),
    ("gs|k_", ALNUM, 52),
    ("tv|ly-dev-", ALNUM, 32),
    ("ey|JhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.", ALNUM + "_-", 43),
]


def token(seed, form=None):
    """A token, and its random part."""
    chance = random.Random(seed)
    prefix, alphabet, length = form or chance.choice(FORMATS)
    body = "".join(chance.choices(alphabet, k=length))
    return prefix.replace("|", "") + body, body


_WORDS = ["Harbor", "Maple", "Falcon", "Winter", "Quartz", "Lantern", "Pepper", "Meadow", "Tiger"]


def _draw(chance, alphabet, length):
    return "".join(chance.choices(alphabet, k=length))


def _with_symbols(chance, symbols):
    return "".join(_draw(chance, ALNUM, 4) + chance.choice(symbols) for _ in range(3)) + "x7"


SHAPES = {
    "mixed": lambda chance: _draw(chance, ALNUM, chance.randint(10, 24)),
    "letters": lambda chance: _draw(chance, string.ascii_letters, chance.randint(10, 16)),
    "lower": lambda chance: _draw(chance, string.ascii_lowercase, chance.randint(10, 16)),
    "human": lambda chance: f"{chance.choice(_WORDS)}{chance.randint(10, 2030)}",
    "phrase": lambda chance: " ".join(chance.sample(_WORDS, 4)).lower(),
    "symbols": lambda chance: _with_symbols(chance, "!#%*+-_.^~@"),
    "wild": lambda chance: _with_symbols(chance, "!#$%&()*+,/:;<=>?@[]^|~"),
    "hex": lambda chance: _draw(chance, HEX, 32),
    "base64": lambda chance: _draw(chance, ALNUM + "+/", 43) + "=",
    "uuid": lambda chance: "-".join(_draw(chance, HEX, length) for length in (8, 4, 4, 4, 12)),
}


def fill(template, seed=0):
    """Return the template with a secret in place of its `<<shape>>`, and that secret."""
    shape = next(shape for shape in SHAPES if f"<<{shape}>>" in template)
    value = SHAPES[shape](random.Random(f"{seed} {template}"))
    return template.replace("<<newline>>", "\n").replace(f"<<{shape}>>", value), value


def survives(value, text, template):
    """Return True if any five characters in a row of the secret are still in the text."""
    pieces = (value[start : start + 5] for start in range(len(value) - 4))
    return any(piece in text and piece not in template for piece in pieces)
