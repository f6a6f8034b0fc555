"""Configurations as people write them."""

import pytest

from consent_service.errors import InvalidError, MalformedError
from consent_service.platforms.config_file import read_config_file
from tests.support.npm import node_modules

BASKET = "{name: 'basket', purposes: ['functional'], required: true}"
MATOMO = "{name: 'matomo', purposes: ['analytics'], cookies: [/^_pk_[a-z]{2}'/], callback(on) {}}"
SERVICES = f"services: [{BASKET}, {MATOMO},]"
CATEGORIES = "categories: {basket: {readOnly: true}, analytics: {services: {matomo: {}}}}"


@pytest.fixture
def script(read):
    return lambda format, text: read(format, read_config_file(text.encode(), "file", format))


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("klaro", f"// Ours\nvar klaroConfig = {{lang: document.lang || 'de', {SERVICES}}};"),
        ("klaro", f"/* Ours */ {{{SERVICES}}};"),
        ("klaro", f"window.klaroConfig = window.klaroConfig || {{{SERVICES}}}"),
        ("klaro", f"import type {{C}} from 'k'; export default {{{SERVICES}}} satisfies C;"),
        ("klaro", f"module.exports = Object.freeze({{{SERVICES}}});"),
        ("klaro", f"<script src='k.js'></script>\n<script>klaroConfig = {{{SERVICES}}}</script>"),
        ("klaro", f"(function (w) {{ 'use strict'; w.klaroConfig = {{{SERVICES}}}; }})(window);"),
        (
            "klaro",
            f"const services = [{BASKET}]; if (window.id) services.push({MATOMO});"
            "const c = {...base, services}; on(() => log({services: ['x']})); klaro.setup(c);",
        ),
        ("klaro", f"klaroConfig = {{services: [{BASKET}, ...(id ? [{MATOMO}] : [])]}}"),
        ("klaro", f"klaroConfig = {{services: [{BASKET}, id && {MATOMO}].filter(Boolean)}}"),
        ("klaro", f"klaroConfig = {{}}; klaroConfig.services = [{BASKET}].concat([{MATOMO}]);"),
        ("klaro", f"if (de) klaroConfig = {{{SERVICES}}}; else klaroConfig = {{{SERVICES}}};"),
        (
            "klaro",
            "c = {services: [one('basket', 'functional', !0), one('matomo', 'analytics')]};"
            "function one(name, purpose, required = false) {"
            "  return {name, title: t(name), purposes: [purpose], required};"
            "}",
        ),
        (
            "cookieconsent",
            "import 'https://cdn.example/cookieconsent.umd.js';\n"
            f"CookieConsent.run({{{CATEGORIES}, language: {{default: find(), translations: "
            "{en: './en.json', de: async () => await load()}}, "
            "onChange: ({cookie}) => push({categories: cookie.categories})});",
        ),
        (
            "cookieconsent",
            "addEventListener('load', start); function start() { CookieConsent.run(config); }"
            "const STATS = 'analytics', locked = {readOnly: true}; const config: Config = "
            "{categories: {basket: {...locked}, [STATS]: {services: {matomo: {onAccept() {}}}}}};",
        ),
        (
            "klaro",
            f"const c = {{services: []}}; for (const s of [{BASKET}, {MATOMO}]) c.services.push(s);"
            "try { for (var k in saved) if (!saved[k]) note({services: k}); } catch (e) {}",
        ),
        (
            "cookieconsent",
            "frames.run({services: {video: {languages: {de: {notice: 'Video'}}}}});"
            "(function () { if (!window.CookieConsent) return; CookieConsent.run({categories: {"
            "basket: {readOnly: true, services: {}},"
            "analytics: {services: {...(wanted === true && {matomo: {label: names.matomo}})}}},"
            "language: {default: locale, translations: {de: {preferencesModal: {sections: ["
            "shown ? {title: 'Korb', linkedCategory: 'basket'} : undefined].filter(Boolean)}}}}"
            "}); })();",
        ),
    ],
    ids=range(17),
)
def test_each_way_of_writing_one_configuration(script, format, text):
    found = {id: setting.category for id, setting in script(format, text).items()}
    assert found == {"basket": "necessary", "matomo": "analytics"}


def test_text_is_put_together(script):
    text = r"""const who = "caf\u00e9"; var c = {services: [{name: 'map', title: `The ${who}`,
        purposes: ['functional'], onAccept: () => gtag({personalization_storage: 'granted'}),
        description: 'It\'s ' + "near \ud83d\udccd" + ['', 'you'].join(' ')}]}"""
    setting = script("klaro", text)["map"]
    assert setting.purpose == "The café: It's near 📍 you"
    assert setting.platform["signals"] == ["personalization_storage"]


@pytest.mark.parametrize(
    "handler",
    [
        "onAccept: `gtag('consent', 'update', {ad_storage: 'granted'})`",
        "callback: function (on) { if (on) gtag('consent', 'update', {'ad_storage': 'granted'}) }",
        "callback(on) { gtag({ad_storage: on ? 'granted' : 'denied', ad_user_data: 'denied'}) }",
    ],
)
def test_a_service_that_grants_an_advertising_signal_is_advertising(script, handler):
    text = f"var klaroConfig = {{services: [{{name: 'ga', purposes: ['analytics'], {handler}}}]}}"
    setting = script("klaro", text)["ga"]
    assert (setting.category, setting.platform["signals"]) == ("advertising", ["ad_storage"])


def test_the_configuration_that_klaro_ships(script):
    found = script("klaro", (node_modules() / "klaro/dist/config.js").read_text())
    assert (found["matomo"].category, found["cloudflare"].category) == ("analytics", "necessary")


def test_c15t_keeps_its_own_wording_when_it_has_no_english(script):
    text = """getOrCreateConsentRuntime({consentCategories: ['marketing'], i18n: {locale: 'de',
        messages: {fr: {consentTypes: {marketing: {title: 'Publicité'}}}, en: {common: {}},
        de: {consentTypes: {marketing: {title: 'Werbung', description: 'Passende Anzeigen'}}}}}})"""
    assert script("c15t", text)["marketing"].purpose == "Werbung: Passende Anzeigen"


def test_cookieconsent_version_2(script):
    text = """cc.run({current_lang: 'fr', languages: {fr: {settings_modal: {blocks: [
        {title: 'Les cookies'},
        {title: 'Requis', toggle: {value: 'base', readonly: true}},
        {title: 'Publicité', toggle: {value: 'pub', readonly: false}}]}}}})"""
    found = {id: setting.category for id, setting in script("cookieconsent", text).items()}
    assert found == {"base": "necessary", "pub": "advertising"}


def test_c15t_in_jsx(script):
    text = """export const App = () => (
        <ConsentManagerProvider options={{consentCategories: ['necessary', 'marketing'],
            store: {scripts: [pixel({id: 1})]}}}><Banner /></ConsentManagerProvider>);"""
    assert list(script("c15t", text)) == ["necessary", "marketing"]


def test_a_fides_manifest(script):
    text = "system:\n  - fides_key: shop\n    privacy_declarations:\n      - data_use: analytics\n"
    assert list(script("fideslang", text)) == ["analytics"]


DOUBLED = "".join(f"const a{n + 1} = [a{n}, a{n}];" for n in range(25))
COMPUTED = "Line 2 computes this"


@pytest.mark.parametrize(
    ("format", "text", "cause"),
    [
        ("klaro", "klaroConfig = {services:\n load()}", f"services: {COMPUTED}"),
        ("klaro", f"klaroConfig = {{services: [{BASKET},\n...more]}}", COMPUTED),
        ("klaro", "klaroConfig = {services: [{name: 'a',\nrequired: inEurope()}]}", COMPUTED),
        ("klaro", "klaroConfig = {services: [{name: 'a',\npurposes: usual}]}", COMPUTED),
        ("klaro", f"c = {{{SERVICES}}};\nif (us) c.services[1].required = true", COMPUTED),
        ("cookieconsent", "run({categories: {a: {},\n...others}})", COMPUTED),
        ("cookieconsent", "run({categories: {a:\nlocked()}})", COMPUTED),
        ("klaro", f"a = {{services: [{BASKET}]}};\nb = {{{SERVICES}}}", "lines 1 and 2"),
        ("klaro", f"run({{{CATEGORIES}}})", "no object with 'services'"),
        ("klaro", "klaroConfig = {\nservices: [{name: 'a'} {name: 'b'}]}", "line 2: neither"),
        ("klaro", "<p>\n<script>\nvar a = ;\n</script>", "line 3: neither"),
        ("fideslang", "a: &a [1]\nb: *a", r"what \*a stands for"),
        ("fideslang", "system:\n  - a: [", "neither JSON nor YAML"),
        ("klaro", f"const a0 = 1; {DOUBLED} klaroConfig = {{services: a25}}", "150,000 values"),
        ("klaro", f"const f = () => [{'0,' * 500}]; {'f();' * 500}", "150,000 values"),
        ("klaro", "c = {services: ['a']}; c.c = c", "nested"),
        ("klaro", "c = " + "[" * 50_000 + "]" * 50_000, "nested"),
        ("klaro", " \n", "is empty"),
        ("klaro", f"```js\nc = {{{SERVICES}}}\n```", "code fence"),
        ("klaro", "c = 1;" * 100_000, "a script may have"),
    ],
    ids=range(20),
)
def test_what_cannot_be_known_is_refused_with_its_line(script, format, text, cause):
    with pytest.raises((InvalidError, MalformedError), match=cause):
        script(format, text)
