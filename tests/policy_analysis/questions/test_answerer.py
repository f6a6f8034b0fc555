import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from policy_analysis.questions import Answerer, QuestionError
from tests.support.trailmate import NO_SALE, POLICY, SALE, document


@pytest.fixture(scope="module")
def answerer():
    return Answerer()


@pytest.fixture(scope="module")
def index(answerer):
    return answerer.index(document())


def marked(answer):
    return " ".join(highlight.text for highlight in answer.highlights)


@pytest.mark.parametrize(
    ("question", "words", "category"),
    [
        ("will my data be sold to advertisers?", "data brokers", "third_party_sharing"),
        ("do u track where i am", "precise location", "first_party_collection"),
        ("how do i delte my acount", "You can delete", "user_access"),
        ("HOW LONG DO YOU HOLD ON TO MY STUFF", "two years", "data_retention"),
        ("is my info encripted", "encrypted in transit", "data_security"),
        ("can the cops get my data", "law enforcement", "third_party_sharing"),
        ("Wie lange speichert ihr meine Daten?", "two years", "data_retention"),
        ("est-ce que vous vendez mes données ?", "data brokers", "third_party_sharing"),
    ],
)
def test_marks_the_answering_sentence(answerer, index, question, words, category):
    reply = answerer.ask(index, question)
    assert (reply.outcome, reply.answerable, reply.category) == ("answered", True, category)
    assert words in marked(reply.answers[0])
    assert not reply.conflict


@pytest.mark.parametrize(
    ("question", "outcome"),
    [
        ("do you honour do not track signals?", "not_stated"),
        ("can my eight year old use it?", "not_stated"),
        ("does it use my microphone?", "not_stated"),
        ("how do I make pancakes?", "not_about_privacy"),
        ("does it run on my smart watch?", "not_about_privacy"),
        ("what about my data?", "too_vague"),
        ("???", "too_vague"),
    ],
)
def test_declines_and_still_lists_answers(answerer, index, question, outcome):
    reply = answerer.ask(index, question)
    assert (reply.outcome, reply.answerable, len(reply.answers)) == (outcome, False, 3)
    assert bool(reply.suggestions) == (outcome == "too_vague")


def test_suggested_questions_can_be_answered(answerer, index):
    suggestions = answerer.ask(index, "privacy?").suggestions
    assert [answerer.ask(index, one).outcome for one in suggestions] == ["answered"] * 4


def test_an_opinion_gets_the_text_and_no_verdict(answerer, index):
    reply = answerer.ask(index, "is my data safe?")
    assert (reply.outcome, reply.answerable) == ("opinion", True)
    assert "encrypted" in marked(reply.answers[0])


def test_without_its_evidence_a_question_is_not_answered(answerer):
    silent = document(POLICY.replace("Your data is encrypted in transit and at rest, and only", ""))
    assert not answerer.ask(answerer.index(silent), "do you encrypt my data?").answerable


def test_both_sides_of_a_conflict_are_shown(answerer):
    both = answerer.index(
        document(POLICY.replace("## Retention", f"## Promise\n\n{NO_SALE}\n\n## Retention"))
    )
    reply = answerer.ask(both, "do you sell my data?")
    shown = " ".join(map(marked, reply.answers))
    assert reply.conflict
    assert SALE in shown
    assert NO_SALE in shown


def test_denying_one_kind_of_data_conflicts_with_no_other(answerer, index):
    reply = answerer.ask(index, "do you collect my health data?")
    assert "never collect" in marked(reply.answers[0])
    assert not reply.conflict


def test_a_tables_header_is_no_answer_and_agreement_is_no_conflict(answerer):
    table = "| Category | Is it sold? |\n|-|-|\n| Email address | No |\n| Location | No |"
    index = answerer.index(document(POLICY.replace(SALE, f"{table}\n\n{NO_SALE}")))
    reply = answerer.ask(index, "Is my data sold?")
    assert NO_SALE in marked(reply.answers[0])
    assert "Is it sold?" not in marked(reply.answers[0])
    assert not reply.conflict


def test_a_stored_index_answers_alike(answerer, index):
    restored = answerer.restore_index(index.text, index.to_bytes())
    assert answerer.ask(restored, "is it sold?") == answerer.ask(index, "is it sold?")


@pytest.mark.parametrize("question", ["", " \n", "why " * 200])
def test_refuses_empty_and_long_questions(answerer, index, question):
    with pytest.raises(QuestionError):
        answerer.ask(index, question)


def test_refuses_an_endless_policy_before_encoding_it(answerer):
    with pytest.raises(QuestionError, match="8,000 sentences"):
        answerer.index(document("We sell data. " * 8001))


PARAGRAPHS = st.builds(
    lambda words, times, stop: " ".join(words * times) + stop,
    st.lists(
        st.sampled_from(["We", "sell", "data,", "keep", "it.", "é", "x;"]), min_size=1, max_size=4
    ),
    st.sampled_from([1, 5, 70]),
    st.sampled_from([".", ""]),
)


@settings(max_examples=15)
@given(st.lists(PARAGRAPHS, min_size=1, max_size=4), st.text(min_size=1).filter(str.strip))
def test_answers_are_short_verbatim_and_apart(answerer, paragraphs, question):
    source = document("\n\n".join(paragraphs))
    answers = answerer.ask(answerer.index(source), question).answers
    assert [a.confidence for a in answers] == sorted((a.confidence for a in answers), reverse=True)
    taken = [offset for answer in answers for offset in range(answer.start, answer.end)]
    assert len(set(taken)) == len(taken) > 0
    for answer in answers:
        assert len(answer.text.split()) <= 120
        assert answer.text == source.text[answer.start : answer.end]
        assert answer.text == "".join(text for text, _ in answer.pieces())
