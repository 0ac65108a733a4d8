"""Changes that keep JSON or XML well formed. Random bytes seldom get past their parsers."""

import json
import re
from xml.sax.saxutils import escape

from tests.fuzz.seeds import AWKWARD

_VALUES = [None, True, 0, -1, 10**20, 1.5, "", "#", [], [None], [[]], ["a"], {}, {"a": None}]
_XML_VALUE = rb'(?<==")[^"]*(?=")|(?<=>)[^<>]+(?=<)'


def with_another_value(data, chance):
    """Return the data with one value replaced, or None if it is neither JSON nor XML."""
    try:
        root = [json.loads(data)]
    except (ValueError, RecursionError):
        return _in_xml(data, chance)
    places, waiting = [], [root]
    for node in waiting:
        for key in node if isinstance(node, dict) else range(len(node)):
            places.append((node, key))
            if isinstance(node[key], dict | list):
                waiting.append(node[key])
    node, key = chance.choice(places)
    node[key] = chance.choice(chance.choice([_VALUES, _VALUES, AWKWARD]))
    return json.dumps(root[0]).encode()


def _in_xml(data, chance):
    if not (places := list(re.finditer(_XML_VALUE, data))):
        return None
    place, text = chance.choice(places), escape(chance.choice(["", "0", "99999", *AWKWARD]))
    return data[: place.start()] + text.encode() + data[place.end() :]
