import json

import pytest

from consent_service.errors import InvalidError, MalformedError
from consent_service.platforms.detection import read_any_config
from tests.support.guides import EXAMPLES


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.json")), ids=lambda path: path.stem)
def test_each_example_is_recognised(path):
    assert read_any_config(path.read_bytes(), "x") == (path.stem, json.loads(path.read_bytes()))


@pytest.mark.parametrize(
    ("text", "format"),
    [
        ("var klaroConfig = {services: [{name: 'a'}]}", "klaro"),
        ("CookieConsent.run({categories: {ads: {services: {a: {label: 'A'}}}}})", "cookieconsent"),
        ("getOrCreateConsentRuntime({consentCategories: ['necessary']})", "c15t"),
        ('{"config": {"apps": [{"name": "a"}]}, "name": "Shop"}', "klaro"),
        ('{"DomainData": {"Groups": []}}', "onetrust"),
        ('[{"CustomGroupId": "X1"}]', "onetrust"),
        ('["C0001", "C0004"]', "onetrust"),
        ('{"categories": ["necessary", "statistics"]}', "cookiebot"),
        ('{"categories": ["necessary", "measurement"]}', "c15t"),
        (
            "system:\n- fides_key: shop\n  privacy_declarations:\n  - data_use: analytics",
            "fideslang",
        ),
        ('{"@context": {}, "dpv:hasPurpose": "dpv:Marketing"}', "dpv"),
        ('{"name": "Shop", "settings": []}', None),
    ],
)
def test_a_format_is_told_by_its_keys(text, format):
    assert read_any_config(text.encode(), "x")[0] == format


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"categories": ["necessary", "marketing"]}', "say whose"),
        ('{"purposes": {"1": "storage"}}', "say whose"),
        ("var nothing = {}", "say whose"),
        ("var klaroConfig = {services: [", "line 1"),
        ("", "is empty"),
    ],
)
def test_an_unclear_file_is_not_guessed_at(text, cause):
    with pytest.raises((InvalidError, MalformedError), match=cause):
        read_any_config(text.encode(), "x")
