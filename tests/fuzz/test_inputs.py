"""The fuzzer's starting points, and each input with which it has found a fault."""

import json
from pathlib import Path

import pytest

from tests.fuzz.targets import TARGETS

INPUTS = json.loads(Path(__file__).with_name("inputs.json").read_bytes())


@pytest.mark.parametrize(("name", "text"), [(name, text) for name in TARGETS for text in INPUTS[name]])
def test_the_target_holds(workspace, name, text):
    workspace.path(".dsh/memory").mkdir(parents=True)
    workspace.path("src").mkdir()
    TARGETS[name](text)
