"""Other people's data, read in place from the folder that WSEARCH_TEST_DATA names."""

import importlib.util
import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
_FOLDER = os.environ.get("WSEARCH_TEST_DATA")

needs_data = pytest.mark.skipif(not _FOLDER, reason="WSEARCH_TEST_DATA is not set")


def shared(path):
    if not _FOLDER:
        raise SystemExit("Set WSEARCH_TEST_DATA to the folder that holds quality/ and recorded/.")
    return (ROOT / _FOLDER / path).resolve()


def shared_module(path):
    spec = importlib.util.spec_from_file_location(Path(path).stem, shared(path))
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
