"""One message, worded for the shell, for Python and for a model."""

import ast
import pickle
import shlex

import pytest

from tests.support.data import ROOT
from websearch_cli.dispatch import worded
from websearch_cli.errors import WsearchError
from websearch_cli.messages import Advice, Message, Option, Quote
from websearch_cli.models.warning_codes import WARNING_CODES

MISS = Message(
    Quote("git log --full"),
    " is absent. Try ",
    Option("full"),
    " or ",
    Option("section", "a b"),
    Advice(", or ", Option("render"), otherwise=", or another page"),
    ".",
)


@pytest.mark.parametrize(
    ("caller", "advice"),
    [
        ("shell", "--full or --section 'a b', or --render"),
        ("python", "full= or section='a b', or render="),
        ("tool", '`full` or section="a b", or another page'),
    ],
)
def test_options_are_spelled_for_the_caller_and_quotes_stay_as_typed(caller, advice):
    expected = f'Page 1: "git log --full" is absent. Try {advice}.'
    assert worded("Page 1: " + MISS, caller) == expected
    assert worded(pickle.loads(pickle.dumps("Page 1: " + MISS)), caller) == expected


@pytest.mark.parametrize("value", ["x$(touch${IFS}y)", "it's", "-v", "a;b `c`"])
def test_a_value_for_the_shell_can_be_pasted(value):
    assert "=".join(shlex.split(Message(Option("find", value)))) == f"--find={value}"


def test_replacing_leaves_the_first_error_as_it_was():
    error = WsearchError("usage", "Bad.", "First.")
    assert (error.replace(hint="Second.").hint, error.hint) == ("Second.", "First.")


def test_the_table_of_warning_codes_is_the_codes_in_use():
    used = {
        call.args[0].value
        for path in (ROOT / "websearch_cli").rglob("*.py")
        for call in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") == "Notice"
        if isinstance(call.args[0], ast.Constant)
    }
    assert used == set(WARNING_CODES)
