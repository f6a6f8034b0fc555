from dataclasses import replace

import pytest

from policy_analysis.analyzer import Analyzer
from policy_analysis.encoder import Encoder
from policy_analysis.extract import extract


@pytest.fixture(scope="session")
def encoder():
    return Encoder()


@pytest.fixture(scope="session")
def analyzer():
    return Analyzer()


@pytest.fixture(scope="session")
def markdown():
    """A document from Markdown, however little of a policy it is."""

    def document(text, language="en"):
        return replace(extract(text.encode(), "text/markdown"), status="ok", language=language)

    return document
