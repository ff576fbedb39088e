import pytest
from hypothesis import given
from hypothesis import strategies as st

import memlint
from memlint.engine.selection import Expression
from tests.support.checking import INDEX, SOURCELESS
from tests.support.keys import fake_token

EXPRESSIONS = st.recursive(
    st.sampled_from(["yes", "no"]),
    lambda inner: (
        st.builds("not {}".format, inner)
        | st.builds("({})".format, inner)
        | st.builds("{} {} {}".format, inner, st.sampled_from(["and", "or"]), inner)
    ),
    max_leaves=8,
)


@given(EXPRESSIONS)
def test_an_expression_means_what_it_means_in_python(source):
    assert Expression(source).holds("yes".__eq__) == eval(source, {"yes": True, "no": False})


@pytest.mark.parametrize("source", ["a and", "a b", "(a", "a)", "or a", "()", "(" * 5000])
def test_a_malformed_expression_is_refused(source):
    with pytest.raises(memlint.MemlintError, match="selection"):
        Expression(source)


@pytest.mark.parametrize(
    ("selection", "rules"),
    [
        ({"keyword": "cred"}, {"credential"}),
        ({"keyword": "not credential"}, {"missing-source"}),
        ({"mark": "security"}, {"credential"}),
        ({"mark": "security or provenance", "keyword": "source"}, {"missing-source"}),
    ],
)
def test_selecting_rules(workspace, selection, rules):
    workspace.write(INDEX, f"{SOURCELESS}- {fake_token()}\n")
    assert {finding.rule for finding in memlint.check(**selection).findings} == rules


@pytest.mark.parametrize(
    ("selection", "message"),
    [
        ({"keyword": "credentials"}, "did you mean 'credential'"),
        ({"mark": "secure"}, "did you mean 'security'"),
        ({"keyword": "budget and fence"}, "no rule to run"),
    ],
)
def test_a_selection_of_nothing_does_not_pass(workspace, selection, message):
    workspace.write(INDEX, "- a\n")
    with pytest.raises(memlint.MemlintError, match=message):
        memlint.check(**selection)
