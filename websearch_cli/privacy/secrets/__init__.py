"""Rules for passwords, keys and tokens, from the surest to the least sure."""

from ..rule import Rules
from . import assignments, commands, places, surroundings, tokens

RULES: Rules = (
    *tokens.RULES,
    *commands.RULES,
    *places.RULES,
    *assignments.RULES,
    *surroundings.RULES,
)
