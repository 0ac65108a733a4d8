"""The fuzzer runs outside CI. This keeps its targets in step with the code that they call."""

import pytest

from tests.fuzz.documents import DOCUMENTS
from tests.fuzz.targets import TARGETS
from tests.support.extraction import convert


@pytest.mark.parametrize("name", TARGETS)
def test_every_seed_passes_its_targets_checks(name):
    seeds = TARGETS[name].seeds()
    assert seeds
    for seed in seeds:
        TARGETS[name].check(seed)


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_whole_file_is_read_and_not_only_refused(name):
    content_type, make = DOCUMENTS[name]
    text = convert(make("First", "Last"), content_type, name).text
    assert text.index("First") < text.index("Last")
