"""Find the opt-out panel of a page that is about something else.

Such a panel talks like a policy, and may be longer than the news above it.
"""

import re
from collections.abc import Iterator

from policy_analysis.extract.layout import Region
from policy_analysis.extract.lines import Line, is_prose, prose_weight
from policy_analysis.extract.verdict import is_statement
from policy_analysis.extract.vocabulary import PRIVACY

_PANEL_TITLE = re.compile(
    r"(?:privacy|cookies?|consent|ad|data|tracking)[ _-](?:preference|setting|choice|option)"
    r"|preference[ _-]cent|opt[ _-]?out|do[ _-]not[ _-]sell|manage (?:\w+ )?(?:consent|cookies)"
    r"|(?:value|respect|care about) your privacy|(?:datenschutz|cookie|privatsphäre)-?einstellung"
    r"|(?:paramètres|préférences|gestion) (?:de|des|du) (?:confidentialité|cookies|consentement)"
)
_PANEL_BUTTON = re.compile(
    r"(?:confirm|save|submit) (?:my |your )?(?:choice|preference|setting|selection)|opt[ -]?out"
    r"|(?:accept|allow|reject|decline) all|do not sell|(?:auswahl|einstellungen) (?:best|speich)"
    r"|alle (?:akzeptieren|ablehnen|zulassen)|(?:confirmer|enregistrer) (?:mes|la|les) "
    r"|tout (?:accepter|refuser|autoriser)"
)
_POLICY_TITLE = re.compile(
    r"(?:privacy|data|cookies?|protection) (?:policy|notice|statement)|datenschutz(?:erkl|hinw|b)"
    r"|politique de|política de|privacyverklaring|informativa"
)
_CONTROLS = "button, input, a[href], [role=button], [role=switch]"
_LONGEST_UNTITLED = 4000  # bytes of running text
_FEW_STATEMENTS = 3
_PLAINLY_A_POLICY = 40  # paragraphs under its title


def consent_panels(
    body: Region, lines: list[Line], title: str, language: str | None
) -> list[Region]:
    """Nothing on a page that is a policy without them: there, they may be its sections."""
    headlines = [
        title,
        *(line.text for line in lines if line.kind == "heading" and line.level == 1),
    ]
    is_titled = any(map(_names_policy, headlines))
    if not any(headlines) or (is_titled and sum(map(is_prose, lines)) > _PLAINLY_A_POLICY):
        return []
    panels = list(_panels(body, lines, titled_only=is_titled))
    if not panels:
        return []
    inside = {index for panel in panels for index in range(panel.start, panel.end)}
    rest = [line for index, line in enumerate(lines) if index not in inside and is_prose(line)]
    statements = sum(is_statement(line.text.lower(), language) for line in rest)
    return panels if rest and statements < max(_FEW_STATEMENTS, len(rest) / 10) else []


def _names_policy(headline: str) -> bool:
    """News can be about privacy too, but says more in its headline."""
    parts = re.split(r" [|–—-] |: ", headline.lower())
    return any(_POLICY_TITLE.search(p) or (PRIVACY.search(p) and p.count(" ") < 3) for p in parts)


def _panels(parent: Region, lines: list[Line], titled_only: bool) -> Iterator[Region]:
    for region in parent.children:
        if region.end - region.start < 2:
            continue
        inner = list(_panels(region, lines, titled_only))
        if _is_panel(region, lines, by_button=not (titled_only or inner)):
            yield region
        else:
            yield from inner


def _is_panel(region: Region, lines: list[Line], by_button: bool) -> bool:
    first, attributes = lines[region.start], region.node.attrs
    name = (
        f"{attributes.get('id')} {attributes.get('class')} {'' if is_prose(first) else first.text}"
    )
    titled = _PANEL_TITLE.search(name[:300].lower())
    if not (titled or by_button) or region.node.css_first("main, article"):
        return False
    own = lines[region.start : region.end]
    headings = [line for line in own if line.kind == "heading"]
    if any(_POLICY_TITLE.search(line.text.lower()) for line in headings[:1]):
        return False
    if any(line.level == 1 for line in headings if not (titled and line is first)):
        return False
    if titled:
        return region.node.css_first(_CONTROLS) is not None
    labels = (line.text.lower() for line in own if line.control and line.navigation)
    return 0 < prose_weight(own) < _LONGEST_UNTITLED and any(map(_PANEL_BUTTON.search, labels))
