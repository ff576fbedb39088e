import pytest

from memlint.engine.collect import Registry
from memlint.engine.config import Config
from memlint.rules import BUILT_IN
from memlint.testing import check_examples
from tests.support.workspace import REPOSITORY


@pytest.mark.parametrize("rule_id", BUILT_IN)
def test_a_built_in_rule_agrees_with_its_examples(rule_id):
    rule = Registry(Config("."))[rule_id]
    assert rule.id == rule_id
    assert rule.__doc__ and rule.marks
    check_examples(rule)


def test_the_table_lists_every_module_of_the_folder():
    modules = {path.stem.replace("_", "-") for path in (REPOSITORY / "rules").glob("[!_]*.py")}
    assert sorted(modules) == list(BUILT_IN)
