"""The words in which files record a decision."""

import re
from enum import Enum

from surveys.tables.errors import quoted
from surveys.tables.values import clean, is_missing, name_key


class Verdict(Enum):
    ALLOW = "allow"
    DENY = "deny"
    WITHDRAWN = "withdrawn"  # a denial that takes an allow back
    EXPIRED = "expired"  # an allow has ended, though nobody refused
    UNDECIDED = "none"


# Yes, no, and a spreadsheet's true and false. Babel carries none of these.
_LANGUAGES = {
    "bg ru uk sr": ("да так истина істина", "не нет ні ложь хибність"),
    "cs sk": ("ano áno pravda", "ne nie nepravda"),
    "da nb sv": ("ja sand sann sant", "nej nei falsk usann falskt"),
    "de": ("ja wahr", "nein falsch"),
    "el": ("ναι αληθές", "όχι οχι ψευδές"),
    "en": ("yes y true t", "no n false f"),
    "es ca it": ("sí sì si verdadero vero", "no falso"),
    "et fi": ("jah kyllä tosi", "ei epätosi"),
    "fr": ("oui vrai", "non faux"),
    "hr ro sl": ("da adevărat", "ne nu fals"),
    "hu": ("igen igaz", "nem hamis"),
    "ja": ("はい", "いいえ"),
    "ko": ("예 네", "아니요 아니오"),
    "lt lv": ("taip jā", "ne nē"),
    "nl": ("ja waar", "nee onwaar"),
    "pl": ("tak prawda", "nie fałsz"),
    "pt": ("sim verdadeiro", "não nao falso"),
    "tr": ("evet doğru", "hayır hayir yanlış yanliş"),
    "zh": ("是", "否"),
}
_WORDS = {
    Verdict.ALLOW: """allow allowed granted grant accepted accept on optin optedin consented agree
        agreed enabled given confirmed active extend consentgiven renewedconsentgiven
        zugestimmt eingewilligt erteilt akzeptiert erlaubt accepté accepte accordé autorisé""",
    Verdict.DENY: """deny denied rejected reject refused refuse declined decline off disagree
        disabled disallow blocked notgranted notallowed notgiven noconsent inactive consentrefused
        optout optedout abgelehnt verweigert nichterteilt refusé rejeté""",
    Verdict.WITHDRAWN: """withdrawn withdraw withdrawal revoked revoke revocation hardoptout
        unsubscribed cancelled canceled annulé
        consentwithdrawn consentrevoked widerrufen widerruf retiré retrait révoqué""",
    Verdict.EXPIRED: "expired superseded consentexpired consentinvalidated abgelaufen expiré",
    # Fides's "acknowledge" is for a notice that offers no choice.
    Verdict.UNDECIDED: """acknowledge acknowledged pending nochoice alwaysactive consentrequested
        consentrequestdeferred consentunknown ausstehend enattente""",
}
_YES_OR_NO = {
    name_key(word): verdict
    for pair in _LANGUAGES.values()
    for words, verdict in zip(pair, (Verdict.ALLOW, Verdict.DENY), strict=True)
    for word in words.split()
}
_VERDICTS = _YES_OR_NO | {
    name_key(word): verdict for verdict, words in _WORDS.items() for word in words.split()
}
_ZERO_OR_ONE = re.compile(r"\+?0?([01])(?:[.,]0{0,2})?")
_MARKS = dict.fromkeys("✓✔☑✅", Verdict.ALLOW) | dict.fromkeys("☐❌", Verdict.DENY)
_ALLOWS = {Verdict.ALLOW: True, Verdict.DENY: False, Verdict.WITHDRAWN: False}


def find_verdict(cell: str) -> Verdict | None:
    """None for a blank, and for a word that is not known."""
    if is_missing(cell):
        return None
    if digit := _ZERO_OR_ONE.fullmatch(clean(cell)):
        return Verdict.ALLOW if digit[1] == "1" else Verdict.DENY
    word = name_key(cell.strip().removeprefix("dpv:"))
    return _VERDICTS.get(word) or _MARKS.get(cell.strip(" \ufe0f"))


def parse_verdict(cell: str) -> Verdict | None:
    """None for a blank."""
    verdict = find_verdict(cell)
    if verdict is None and not is_missing(cell):
        raise ValueError(
            f"{quoted(cell.strip())} is neither allow (yes, true, 1, granted, accepted, on) "
            "nor deny (no, false, 0, denied, rejected, off)"
        )
    return verdict


def allows(verdict: Verdict | None) -> bool | None:
    return _ALLOWS.get(verdict) if verdict else None


def parse_decision(cell: str) -> bool | None:
    """True for allow, False for deny, None for no decision."""
    return allows(parse_verdict(cell))


def require_decision(cell: str) -> bool:
    allowed = parse_decision(cell)
    if allowed is None:
        raise ValueError("the decision is missing")
    return allowed
