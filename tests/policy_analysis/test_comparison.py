import pytest

from policy_analysis.analyzer import Analyzer
from policy_analysis.findings.comparison import rank, summarise
from tests.support.trailmate import KIND_POLICY, POLICY, SALE, document

VAGUE = """# Privacy Policy

We collect personal information. We use your personal information to improve our services.
We share your personal data with partners. We collect your email address.
"""


@pytest.fixture(scope="module")
def summaries():
    analyzer = Analyzer(weights=None)
    texts = {
        "sells": POLICY,
        "silent": POLICY.replace(SALE, ""),
        "kind": KIND_POLICY,
        "vague": VAGUE,
    }
    return {name: summarise(analyzer.analyze(document(text))) for name, text in texts.items()}


def test_silence_ranks_between_a_promise_and_a_sale(summaries):
    assert [name for name in rank(summaries) if name != "vague"] == ["kind", "silent", "sells"]
    assert len({summaries[name].protectiveness for name in ("kind", "silent", "sells")}) == 3


def test_vagueness_is_the_share_of_generic_statements(summaries):
    assert summaries["vague"].vagueness == 0.75
    assert rank(summaries, "vagueness")[-1] == "vague"
