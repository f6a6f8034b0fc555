import json
from dataclasses import replace

import pytest
from policy_analysis.classifier import WeightsError

from policy_analysis.analysis import Analysis
from policy_analysis.analyzer import Analyzer
from policy_analysis.taxonomy import CATEGORIES

POLICY = """# Privacy policy

Last updated 3 May 2025. We collect your name and email address when you open an account.

We use your browsing history to show you advertising. You can opt out with the link in your account.

We collect your precise location.

We keep your personal information for 12 months.

We do not knowingly collect information from children under 13.
"""


def test_quotes_are_verbatim_and_survive_json(analyzer, markdown):
    analysis = analyzer.analyze(markdown(POLICY))
    findings = [*analysis.practices, *analysis.parameters.values(), *analysis.icons.values()]
    quotes = [*analysis.segments, *(quote for finding in findings for quote in finding.evidence)]
    assert len(quotes) > 15
    assert all(analysis.text[quote.start : quote.end] == quote.text for quote in quotes)
    assert Analysis.from_data(json.loads(json.dumps(analysis.to_data()))) == analysis


def test_icons(analyzer, markdown):
    icons = analyzer.analyze(markdown(POLICY)).icons
    assert {name: icon.color for name, icon in icons.items()} == {
        "expected_use": "yellow",
        "expected_collection": "green",
        "precise_location": "red",
        "data_retention": "green",
        "children": "green",
    }
    assert icons["expected_collection"].summary.endswith("none found")
    assert icons["precise_location"].evidence[0].text == "We collect your precise location."


def test_a_terse_passage_gets_each_of_its_topics(analyzer):
    segment = analyzer.classify(
        "We sell your location to data brokers. We keep your data for ever."
    )
    assert {"third_party_sharing", "data_retention"} <= segment.categories.keys()
    assert list(segment.attributes["retention_period"]) == ["indefinitely"]


def test_a_denial_is_not_labelled_as_sharing(analyzer):
    segment = analyzer.classify("We do not sell or share your personal information.")
    assert list(segment.attributes["does_does_not"]) == ["does_not"]


def test_an_attribute_counts_only_under_its_own_category(analyzer, markdown):
    for segment in analyzer.analyze(markdown(POLICY)).segments:
        assert segment.categories
        assert set(segment.attributes) <= {a for c in segment.categories for a in CATEGORIES[c]}


def test_a_passage_has_the_same_labels_alone_and_after_a_new_date(trained, markdown):
    segments = trained.analyze(markdown(POLICY.removeprefix("# Privacy policy"))).segments
    for segment in segments:
        alone = trained.classify(segment.text.replace("3 May 2025", "January 12, 2026"))
        assert (alone.categories, alone.attributes) == (segment.categories, segment.attributes)


def test_a_cache_spares_all_but_the_edited_segment(trained, markdown, monkeypatch):
    cache = {}
    trained.analyze(markdown(POLICY), cache)
    edited = markdown(POLICY.replace("12 months", "ten years"))
    fresh = trained.analyze(edited)
    encoded, encode = [], trained._classifier._probabilities
    monkeypatch.setattr(
        trained._classifier, "_probabilities", lambda p: encoded.append(p) or encode(p)
    )
    assert trained.analyze(edited, cache) == fresh
    assert [parts[1] for parts in encoded] == ["We keep your personal information for ten years."]


def test_the_end_of_a_long_passage_is_read(trained):
    filler = "Our company was founded long ago and has offices in many cities. " * 50
    signal = "We do not respond to Do Not Track signals from your browser."
    assert trained.read(filler + signal).findings[-1].tags["do_not_track"] > 0.3


def test_another_language_is_never_scored(analyzer, markdown):
    analysis = analyzer.analyze(replace(markdown("Nous vendons vos données."), language="fr"))
    assert (analysis.status, analysis.parameters, analysis.segments) == (
        "unsupported_language",
        {},
        (),
    )


def test_a_folder_without_weights_is_refused(tmp_path, encoder):
    with pytest.raises(WeightsError, match="no readable"):
        Analyzer(tmp_path, encoder=encoder)
