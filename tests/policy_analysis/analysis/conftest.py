from dataclasses import replace

import pytest
from policy_analysis.classifier import RESEARCH_WEIGHTS

from policy_analysis.analyzer import Analyzer
from policy_analysis.encoder import Encoder
from policy_analysis.extract import extract


@pytest.fixture(scope="session")
def encoder():
    return Encoder()


@pytest.fixture(scope="session")
def trained(encoder):
    return Analyzer(RESEARCH_WEIGHTS, encoder=encoder)


@pytest.fixture(scope="session", params=["with weights", "without weights"])
def analyzer(request, trained, encoder):
    return trained if request.param == "with weights" else Analyzer(None, encoder=encoder)


@pytest.fixture(scope="session")
def markdown():
    """A document from Markdown, however little of a policy it is."""
    return lambda text: replace(extract(text.encode(), "text/markdown"), status="ok", language="en")
