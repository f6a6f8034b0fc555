import pytest

EMAIL = "We collect your email."


@pytest.mark.parametrize(
    ("text", "icon", "color"),
    [
        ("We do not collect your location.", "precise_location", "green"),
        (f"{EMAIL} We do not collect your location.", "precise_location", "green"),
        ("We collect your email but never your location.", "precise_location", "green"),
        ("We never sell your location. We use your location for maps.", "precise_location", "red"),
        (f"{EMAIL} We never use your data for advertising.", "expected_use", "green"),
    ],
)
def test_only_what_is_done_colours_an_icon(analyzer, markdown, text, icon, color):
    assert analyzer.analyze(markdown(text)).icons[icon].color == color


@pytest.mark.parametrize(
    ("sentence", "color"),
    [
        ("We delete your data after 30 days.", "green"),
        ("We keep your data until you close your account.", "green"),
        ("We keep your photos for ever.", "yellow"),
        ("You can write to us.", "red"),
        ("If we learn that a child gave us information, we delete it immediately.", "red"),
    ],
)
def test_retention(analyzer, markdown, sentence, color):
    icon = analyzer.analyze(markdown(f"{EMAIL} {sentence}")).icons["data_retention"]
    assert icon.color == color
    assert [quote.text for quote in icon.evidence] == ([] if color == "red" else [sentence])


def test_a_stray_not_kept_is_no_retention_period(analyzer, markdown):
    text = "Forums are public. You should not assume that your content will be kept private."
    assert analyzer.analyze(markdown(text)).icons["data_retention"].color == "red"


def test_keeping_data_with_no_period_is_yellow(analyzer, markdown):
    text = f"{EMAIL} We may retain your information after you leave."
    assert analyzer.analyze(markdown(text)).icons["data_retention"].color == "yellow"


def test_the_summary_gives_the_period_and_silence_is_told_from_a_denial(analyzer, markdown):
    text = "We retain the information for one year. We do not collect your location."
    icons = analyzer.analyze(markdown(text)).icons
    assert icons["data_retention"].summary.endswith("1 year")
    assert not icons["precise_location"].found_nothing
    assert icons["expected_collection"].found_nothing
