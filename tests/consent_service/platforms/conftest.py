import json

import pytest

from consent_service.platforms import read_catalogue
from tests.support.guides import EXAMPLES


@pytest.fixture
def example():
    return lambda format: json.loads((EXAMPLES / f"{format}.json").read_text())


@pytest.fixture
def read():
    """A configuration's settings, by id."""
    return lambda format, body: {s.id: s for s in read_catalogue(format, body).settings}
