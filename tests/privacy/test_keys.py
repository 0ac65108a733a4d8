"""Secrets that are known by their value: wsearch's own keys, and the environment's."""

import json
from urllib.parse import quote, quote_plus

import pytest

from websearch_cli.privacy import environment_secrets, mask_keys, redact

KEY = "Zq3/v8+Lm pä0x=="


@pytest.mark.parametrize(
    "spelling",
    [
        KEY,
        quote(KEY, safe=""),
        quote_plus(KEY).replace("%2F", "%2f"),
        quote(quote(KEY)),
        KEY.replace("/", "&#x2F;").replace("+", "&#43;").replace("=", "&equals;"),
        json.dumps(KEY)[1:-1].replace("/", "\\/"),
        KEY.replace("=", "\\u003d").replace("+", "\\u002B"),
    ],
)
def test_a_key_is_known_in_any_spelling(spelling):
    text = f"bad key {spelling} ({spelling})"
    assert mask_keys(text, ["other-key", KEY]) == "bad key *** (***)"
    assert redact(text, "off", own_keys=[KEY]) == ("bad key ()", ["api_key"])


def test_the_parts_of_a_key_are_not_the_key():
    assert mask_keys("Zq3 v8 Lm pä0x", [KEY, ""]) == "Zq3 v8 Lm pä0x"


@pytest.mark.parametrize(
    ("name", "value", "is_secret"),
    [
        ("PGPASSWORD", "maple-lantern", True),
        ("deploy_token_prod", "correcthorsebattery", True),
        ("MYSQL_PWD", "Harbor2019", True),
        ("MAPS_KEY", "/Kq3v8Lm0x/Zt", True),
        ("POSTGRES_PASSWORD", "postgres", False),
        ("DB_PASSWORD_FILE", "secrets/db.txt", False),
        ("GOOGLE_APPLICATION_CREDENTIALS", "/home/me/key.json", False),
        ("GIT_CONFIG_KEY_0", "safe.directory", False),
        ("PWD", "/Users/me/project", False),
        ("TOKENIZERS_PARALLELISM", "not-in-use-1", False),
        ("NEXT_PUBLIC_SITE_KEY", "Kq3v8Lm0xZt", False),
    ],
)
def test_which_variables_hold_a_secret(name, value, is_secret):
    assert environment_secrets({name: value}) == ({value} if is_secret else set())
