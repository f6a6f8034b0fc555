import pytest


@pytest.fixture
def practices(analyzer, markdown):
    return lambda text: analyzer.analyze(markdown(text)).practices


def summary(practices):
    return {f"{'' if p.performed else 'not '}{p.action} {p.data_type}" for p in practices}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "We collect your email but never your location.",
            {"collect contact", "not collect location"},
        ),
        ("We do not sell or share your data.", {"not sell unspecified", "not share unspecified"}),
        (
            "We don’t sell your data, but we share it.",
            {"not sell unspecified", "share unspecified"},
        ),
        ("We sell your location to brokers and keep it.", {"sell location"}),
        ("Your location is shared with and sold to partners.", {"share location", "sell location"}),
        ("No health data is shared with advertisers.", {"not share health"}),
        ("Under no circumstances will we sell your location.", {"not sell location"}),
        ("We do not use your location or share it.", {"not use location", "not share location"}),
        ("We collect your location. It is sold to brokers.", {"collect location", "sell location"}),
        ("If you do not opt out, we share your location.", {"share location"}),
        ("We reserve the right to sell your location.", {"sell location"}),
        (
            "We give your location to partners in exchange for payment.",
            {"sell location", "share location"},
        ),
        (
            "Except for your location, we collect nothing.",
            {"collect location", "not collect unspecified"},
        ),
        ("## What we don't do\n\n- Sell your location", {"not sell location"}),
        ("We stopped selling location data.", {"not sell location"}),
        ("We show you ads based on your location.", {"use location"}),
        ("Never share your password with anyone.", set()),
        ("Advertisers pay us for your location.", {"sell location"}),
        ("We do not ‘sell’ your location, as the CCPA defines that.", {"not sell location"}),
        ("## Do we sell your location?\n\nNo.", {"not sell location"}),
        (
            "We will never:\n\n- sell your location\n- share your age",
            {"not sell location", "not share demographic"},
        ),
        ("## We never sell your location\n\nThank you.", {"not sell location"}),
        (
            "| Category | Collected | Sold |\n|-|-|-|\n"
            "| Geolocation | Yes | No |\n| Health | No | No |",
            {"collect location", "not sell location", "not collect health", "not sell health"},
        ),
    ],
)
def test_party_data_and_negation_are_paired(practices, text, expected):
    assert summary(practices(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "You have the right to opt out of the sale of your personal information.",
        "You may ask for the categories of personal information that we have sold, if any.",
        "Click “Do Not Sell My Personal Information” below.",
        "Your data may be sold as part of a merger or acquisition.",
        "If we sell our business, your data goes to the buyer.",
        "We sell handmade candles and use your address to deliver them.",
        "We collect trade union membership data.",
        "Do we sell your data?",
        "Selling your personal information.",
    ],
)
def test_talk_of_selling_is_no_sale(practices, text):
    assert not [one for one in practices(text) if one.action == "sell"]


@pytest.mark.parametrize(
    ("text", "recipients", "routine"),
    [
        ("We do not share your data, except with our courier.", ("service_provider",), True),
        ("We disclose your data if required by law.", ("authority",), True),
        (
            "We share your data with vendors and advertisers.",
            ("service_provider", "advertiser"),
            False,
        ),
        ("We share your data with other companies.", (), False),
    ],
)
def test_sharing_names_its_kind_of_recipient(practices, text, recipients, routine):
    done = [one for one in practices(text) if one.performed]
    assert {(one.party, one.action) for one in done} == {("third", "share")}
    assert tuple(name for one in done for name in one.recipients) == recipients
    assert all(one.routine for one in done) == routine


def test_each_purpose_stays_with_its_own_data(practices):
    found = practices(
        "We use your email to send you offers and share your location with advertisers."
    )
    assert {(one.party, one.data_type, one.purposes) for one in found} == {
        ("first", "contact", ("marketing",)),
        ("third", "location", ("advertising",)),
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We sell your location and keep it for ever.", {("location", "indefinite", None)}),
        ("We collect your email and delete it after 30 days.", {("contact", "stated", 30)}),
        ("We do not keep your location for more than two years.", {("location", "stated", 730)}),
        ("We keep your data no longer than necessary.", {("unspecified", "limited", None)}),
        ("We keep your data for twenty-five years.", {("unspecified", "stated", 9125)}),
        ("We keep your data for 1.5 years.", {("unspecified", "stated", 548)}),
        ("We keep it for a week and permanently delete it.", {("unspecified", "stated", 7)}),
        ("## How long do we keep data?\n\nForever.", {("unspecified", "indefinite", None)}),
        ("We never delete your data.", {("unspecified", "indefinite", None)}),
        ("We do not store your card details.", {("financial", "not_stored", None)}),
        (
            "We keep your location for ever and your email for a week.",
            {("location", "indefinite", None), ("contact", "stated", 7)},
        ),
        ("We answer requests to delete your data within 30 days.", set()),
        ("You can permanently delete your data.", set()),
    ],
)
def test_retention(analyzer, markdown, text, expected):
    found = analyzer.analyze(markdown(text)).retention
    assert {(one.data_type, one.period, one.days) for one in found} == expected
