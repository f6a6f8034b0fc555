"""Drop text that no reader is meant to see, such as what a site adds to confuse scrapers.

Collapsed sections are hidden in the same ways, so whatever may be one stays.
"""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from policy_analysis.extract.vocabulary import DATA, OWN_HANDLING, PRIVACY

_STYLES = ("none", "hidden", "transparent", "opacity", ":0", ": 0", "1px", ":-", ": -")
_CANDIDATES = ", ".join(
    ["[hidden]", ".hidden", ".d-none", ".invisible", *(f'[style*="{s}" i]' for s in _STYLES)]
)
_ZERO = r"\s*:\s*(?:0(?:\.0\d*)?[a-z%]*|1px)\s*(?:;|!|$)"
# No click reveals these.
_UNREADABLE = re.compile(
    rf"font-size{_ZERO}|(?<![\w-])color\s*:\s*transparent|(?:left|top|text-indent)\s*:\s*-\d{{4}}"
)
_COLLAPSED = re.compile(
    rf"display\s*:\s*none|visibility\s*:\s*hidden|(?:(?<![\w-])|max-)(?:height|width){_ZERO}"
)
_TRANSPARENT = re.compile(rf"opacity{_ZERO}")
_HIDING_CLASS = re.compile(r"(?:^|\s)(?:hidden|d-none|invisible)(?:\s|$)")
_OPENS = re.compile(
    r"collaps|accordion|panel|(?<![a-z])tab|more|expand|toggle|answer|detail|content|until-found"
    r"|labelledby|region|(?:sm|md|lg|xl)[:-]"
)
_STRUCTURE = "h1, h2, h3, h4, h5, h6, li, tr, td, p + p, a[href^=mailto]"
_CONTROL = "button, summary, [aria-expanded], [aria-controls], [onclick], [role=button]"
_LONGEST = 5000  # characters; more than that is a document


def drop_filler(tree: LexborHTMLParser) -> None:
    # From the inside out, since an element takes its children with it.
    for node in reversed(dict.fromkeys(tree.css(_CANDIDATES))):
        if node.tag not in ("html", "body", "td", "th") and _is_filler(node):
            node.decompose()


def _is_filler(node: LexborNode) -> bool:
    attributes = node.attributes
    style = (attributes.get("style") or "").lower()
    unspoken = attributes.get("aria-hidden") == "true"
    # A child may set its own size or colour, and gradients are painted on transparent letters.
    if _UNREADABLE.search(style) and "background" not in style and not any(node.iter()):
        return True
    hidden = (
        "hidden" in attributes
        or _HIDING_CLASS.search(attributes.get("class") or "")
        or _COLLAPSED.search(style)
        or (unspoken and _UNREADABLE.search(style))
        # Otherwise it is about to fade in.
        or (_TRANSPARENT.search(style) and (unspoken or len(attributes) == style.count(":") == 1))
    )
    return bool(hidden) and not _may_open(node) and not _is_about_data(node.text().lower())


def _may_open(node: LexborNode) -> bool:
    signs = " ".join(
        f"{name} {value}" for name, value in node.attributes.items() if name != "style"
    )
    if _OPENS.search(signs.lower()) or node.css_first(_STRUCTURE):
        return True
    before = node.prev
    while before is not None and before.is_text_node and not before.text(strip=True):
        before = before.prev
    return before is not None and before.is_element_node and bool(before.css_first(_CONTROL))


def _is_about_data(text: str) -> bool:
    patterns = PRIVACY, OWN_HANDLING, *DATA.values()
    return len(text) > _LONGEST or any(pattern.search(text) for pattern in patterns)
