"""Whether a text is a privacy policy at all.

Length cannot tell, so this counts the sentences that say what is done with people's data.
"""

import re
from collections.abc import Sequence

from policy_analysis.extract import vocabulary
from policy_analysis.extract.lines import Line, is_prose, weight

NO_TEXT = "the document has no running text"
NEEDS_JAVASCRIPT = "the page shows its text only with JavaScript"
OFF_TOPIC = "the text does not say what is done with personal data"

_SENTENCE_END = re.compile(r"(?<=[.!?;])\s|[。！？；।]")
_PLAINLY_A_POLICY = 15  # statements
_MORE_THAN_A_NOTICE = 6


def why_not_a_policy(lines: Sequence[Line], title: str | None, language: str | None) -> str | None:
    headings = [line.text for line in lines if line.kind == "heading"]
    first = [line.text for line in lines[:3] if len(line.text) < 100 and not is_prose(line)]
    headline = "\n".join([title or "", *headings[:2], *first]).lower()
    titled = vocabulary.PRIVACY.search(headline) is not None
    sentences, statements = _count(lines, language, titled)
    if reason := _stand_in(lines, headline, titled, statements):
        return reason
    if not sentences:
        return NO_TEXT
    if statements < _MORE_THAN_A_NOTICE and _lists_documents(lines):
        return "the page lists legal documents instead of holding one"
    if language is not None and language not in vocabulary.DATA:
        # With no words to look for, running text and no sign of failure must do.
        return None if statements or sentences >= 5 else OFF_TOPIC
    if titled:
        return None if statements >= min(sentences * 0.08, _PLAINLY_A_POLICY) else OFF_TOPIC
    # Manuals speak of data too, but not of people's.
    text = "\n".join(line.text for line in lines).lower()
    personal = language != "en" or len(vocabulary.PERSONAL.findall(text)) >= statements / 4
    return None if personal and statements >= min(sentences * 0.25, 60) else OFF_TOPIC


def is_statement(text: str, language: str | None) -> bool:
    """Whether lower-case `text` speaks of handling people's data."""
    if vocabulary.DATA["en"].search(text) and vocabulary.HANDLING.search(text):
        return True
    if vocabulary.OWN_HANDLING.search(text):
        return True
    own_words = vocabulary.DATA.get(language or "", vocabulary.PRIVACY)
    return language != "en" and own_words.search(text) is not None


def _count(lines: Sequence[Line], language: str | None, titled: bool) -> tuple[int, int]:
    """Distinct sentences, and the statements among them, until the answer is plain."""
    # "We use cookies" is said on every kind of page, and counts only under a policy's heading.
    headed = titled and any(
        line.kind == "heading" and vocabulary.PRIVACY.search(line.text.lower())
        for line in lines[:3]
    )
    sentences, statements = set(), set()
    for line in lines:
        for sentence in () if line.navigation else _SENTENCE_END.split(line.text.lower()):
            if weight(sentence) < 12:
                continue
            stated = is_statement(sentence, language)
            stated = stated and (headed or not vocabulary.COOKIE_PROMPT.search(sentence))
            if is_prose(line) or (stated and _says_something(line)):
                sentences.add(sentence)
                if stated:
                    statements.add(sentence)
        if titled and len(statements) >= _PLAINLY_A_POLICY:
            break
    return len(sentences), len(statements)


def _says_something(line: Line) -> bool:
    """More than a label, though it has no full stop."""
    return line.text.lower().startswith("we ") or (
        line.kind != "heading" and weight(line.text) > 25
    )


def _stand_in(lines: Sequence[Line], headline: str, titled: bool, statements: int) -> str | None:
    """A policy may mention errors and bot checks, but not in its title or with little else."""
    if statements >= (_MORE_THAN_A_NOTICE if titled else _PLAINLY_A_POLICY):
        return None
    if statements >= _MORE_THAN_A_NOTICE or (statements >= 2 and titled):
        text = headline
    else:
        text = "\n".join([headline, *(line.text.lower() for line in lines)])[:3000]
    for reason, pattern in vocabulary.STAND_INS.items():
        if pattern.search(text):
            return reason
    return NEEDS_JAVASCRIPT if vocabulary.NEEDS_JAVASCRIPT.search(text) else None


def _lists_documents(lines: Sequence[Line]) -> bool:
    names = [line.text.lower() for line in lines if not is_prose(line)]
    return (
        len(names) >= 3
        and len(names) * 2 >= len(lines)
        and any(map(vocabulary.TERMS.search, names))
    )
