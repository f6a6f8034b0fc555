"""The rules' invariants, with the starter model, over generated people and policies."""

from datetime import UTC, datetime, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from consent_service.domain.advice import advise
from consent_service.domain.facts import Fact
from consent_service.domain.history import past_choices
from consent_service.domain.person import Choice, Person, Preferences, Response, StatedPreference
from consent_service.domain.personal_limits import FACT_LIMITS
from consent_service.domain.placement import place
from consent_service.domain.settings import Setting
from consent_service.domain.sheet import prepare_sheet
from consent_service.domain.site import Site
from consent_service.domain.situation import situation_of
from consent_service.domain.terms import Terms
from consent_service.services.embedding import embed
from recommender import FACTS, Model
from tests.support.shop import SHOP

SETTINGS = (
    *(Setting(**one | {"data_fields": tuple(one["data_fields"])}) for one in SHOP["settings"]),
    Setting("offers", "Advertise by e-mail", "advertising", ("email address", "purchase history")),
)
IDS = [setting.id for setting in SETTINGS]
FIELDS = sorted({name for setting in SETTINGS for name in setting.data_fields})
START = datetime(2027, 1, 1, tzinfo=UTC)
SILENT = {(name, fact): 0.0 for name in FIELDS for fact in FACTS}

levels = st.sampled_from([-1.0, -0.5, 0.0, 0.5, 1.0])
policies = st.dictionaries(st.sampled_from(list(SILENT)), levels).map(lambda said: SILENT | said)
times = st.integers(0, 3).map(lambda days: START + timedelta(days=days))
choices = st.builds(
    Choice,
    times,
    st.sampled_from(["allow", "deny"]),
    st.booleans(),
    revision=st.sampled_from([1, 2]),
)
people = st.builds(
    Person,
    choices=st.dictionaries(st.sampled_from(IDS), choices).map(lambda made: {"shop": made}),
    responses=st.floats(0, 1).map(lambda x: {"survey": Response(START, {}, {"concern": x})}),
    preferences=st.builds(
        Preferences,
        st.dictionaries(st.sampled_from(list(FACT_LIMITS)), times, max_size=1),
        st.sampled_from([0.0, 0.0, 0.5]),
    ),
)


def advice(person, earlier, current, **signals):
    """By setting, under the policy `current`, which is revision 2."""

    def terms(policy):
        facts = {name: {fact: Fact(policy[name, fact]) for fact in FACTS} for name in FIELDS}
        return {
            s.id: Terms(s, place(s), {name: facts[name] for name in s.data_fields}, None, {})
            for s in SETTINGS
        }

    site = Site("tenant", "shop", "stamp", "Shop", SETTINGS, revision=2)
    revisions = {1: terms(earlier), 2: terms(current)}
    made = person.choices.get("shop", {})
    history = past_choices(site, made, person.preferences, lambda _, number: revisions[number])
    sheet = prepare_sheet("shop", revisions[2], Model.starter(), embed)
    given_advice = advise(situation_of(site, person, history, lambda _: sheet, **signals))
    return {item.setting: item for item in given_advice}


def allowed(given_advice):
    return {name for name, item in given_advice.items() if item.decision == "allow"}


@settings(max_examples=300)
@given(people, policies, policies, st.sampled_from(list(SILENT)), levels)
def test_making_one_fact_worse_never_turns_a_deny_into_an_allow(person, earlier, policy, fact, to):
    worse = policy | {fact: max(policy[fact], to)}
    assert allowed(advice(person, earlier, worse)) <= allowed(advice(person, earlier, policy))


@given(people, policies, policies, st.booleans(), st.booleans())
def test_the_first_rule_that_applies_decides(person, earlier, policy, gpc, child):
    for name, item in advice(person, earlier, policy, gpc=gpc, child=child).items():
        choice = person.choices["shop"].get(name)
        fields = SETTINGS[IDS.index(name)].data_fields
        assert item.reasons
        if name == "basket":
            assert (item.source, item.decision) == ("necessary", "allow")
        elif child or (gpc and name in ("ads", "newsletter", "offers")):
            assert (item.source, item.decision) == ("rule", "deny")
        elif choice and choice.decision == "deny":
            assert (item.source, item.decision) == ("choice", "deny")
        elif item.source == "choice":
            chosen_under = earlier if choice.revision == 1 else policy
            assert all(policy[f, fact] <= chosen_under[f, fact] for f in fields for fact in FACTS)
        else:
            assert item.review == (choice is not None)
            limited = [FACT_LIMITS[limit] for limit in person.preferences.limits]
            if any(policy[f, fact] >= 0 for f in fields for fact in limited):
                assert (item.source, item.decision) == ("preference", "deny")
            assert item.decision == "deny" or item.probability >= 0.5


@given(people, policies)
def test_risky_settings_are_never_allowed_on_other_peoples_data_alone(person, policy):
    risky = {"ads", "newsletter", "offers", "stores"}
    own = {name: c for name, c in person.choices["shop"].items() if name not in risky}
    innocent = Person(choices={"shop": own}, responses=person.responses)
    assert not allowed(advice(innocent, policy, policy)) & risky


def test_a_persons_own_allows_open_the_like_but_accepted_advice_does_not():
    def after(independent):
        made = dict.fromkeys(set(IDS) - {"offers"}, Choice(START, "allow", independent, revision=2))
        return advice(Person(choices={"shop": made}), SILENT, SILENT)["offers"].decision

    assert (after(independent=True), after(independent=False)) == ("allow", "deny")


@given(st.sampled_from(SETTINGS[1:]), policies)
def test_a_no_in_a_survey_is_never_advised_against(setting, policy):
    keen = dict.fromkeys(set(IDS) - {setting.id}, Choice(START, "allow", revision=2))
    said = Response(START, {}, {"concern": 0}, (StatedPreference(setting, "deny"),))
    person = Person(choices={"shop": keen}, responses={"survey": said})
    assert advice(person, policy, policy)[setting.id].decision == "deny"


@given(people, policies, st.floats(0, 1))
def test_more_caution_never_allows_more(person, policy, caution):
    def at(level):
        cautious = Person(None, person.choices, person.responses, Preferences(caution=level))
        return allowed(advice(cautious, policy, policy))

    assert at(caution) <= at(caution / 2)


def test_silence_is_worded_as_not_stated():
    for item in advice(Person(), SILENT, SILENT).values():
        assert item.reasons[-1].startswith("Not stated in the policy: whether it is sold")
        assert item.evidence == ()
