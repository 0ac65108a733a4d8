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
