"""Tell a page's own text from the site around it.

Furniture goes first. Then, from the body down to the element that holds the text, whatever
stands before or after it and does not read as part of it is trimmed away.
"""

import re
from collections.abc import Iterable
from itertools import accumulate, dropwhile

from policy_analysis.extract.furniture import Part, is_furniture
from policy_analysis.extract.layout import Region
from policy_analysis.extract.lines import Line, is_prose, prose_weight, weight
from policy_analysis.extract.panels import consent_panels
from policy_analysis.extract.verdict import is_statement
from policy_analysis.extract.vocabulary import COOKIE_PROMPT, DATA, PRIVACY, TERMS

_TEXT_TAGS = frozenset(
    {"p", "ul", "ol", "dl", "table", "address", "details", "h1", "h2", "h3", "h4", "h5", "h6"}
)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_CONTACT = re.compile(r"\w@\w|\d{4}")
_COPYRIGHT = re.compile(r"©|\(c\) ?\d{4}|copyright \d{4}|all rights reserved|tous droits", re.I)
_DOCUMENT = 3000  # bytes of running text that make a section a document of its own


class Page:
    def __init__(self, body: Region, lines: list[Line], language: str | None) -> None:
        self._body = body
        self._lines = lines
        self._language = language
        self._kept = [True] * len(lines)
        self._weights = [weight(line.text) if is_prose(line) else 0 for line in lines]
        self._weigh()

    def main_content(self, title: str) -> list[Line]:
        self._drop(consent_panels(self._body, self._lines, title, self._language))
        self._weigh()
        self._drop_furniture(self._body, enclosed=False, seen=set())
        self._weigh()
        region: Region | None = self._body
        while region:
            region = self._trim(region)
        return list(dropwhile(_is_mere_link, self._own(self._body)))

    def _weigh(self) -> None:
        pairs = zip(self._weights, self._kept, strict=True)
        self._totals = [0, *accumulate(size * keep for size, keep in pairs)]

    def _prose(self, region: Region) -> int:
        return self._totals[region.end] - self._totals[region.start]

    def _own(self, region: Region) -> list[Line]:
        return [self._lines[i] for i in range(region.start, region.end) if self._kept[i]]

    def _drop(self, regions: Iterable[Region]) -> None:
        for region in regions:
            self._kept[region.start : region.end] = [False] * (region.end - region.start)

    def _drop_furniture(self, parent: Region, enclosed: bool, seen: set[tuple[str, ...]]) -> None:
        page = max(self._totals[-1], 1)
        # Paragraphs that are `parent`'s own children show where the text runs.
        text = [c.start for c in parent.children if c.node.tag == "p" and self._prose(c)]
        for region in parent.children:
            before, after = self._totals[region.start], page - self._totals[region.end]
            amid = (
                enclosed
                or min(before, after) > page / 5
                or (len(text) > 2 and text[0] < region.start < text[-1])
            )
            lines = self._lines[region.start : region.end]
            part = Part(region.node, lines, self._prose(region) / page, amid, self._language)
            if is_furniture(part) or _repeats(part, region, seen):
                self._drop([region])
            elif region.children:
                self._drop_furniture(region, amid, seen)

    def _trim(self, parent: Region) -> Region | None:
        """Trim the edges of `parent`, and return the child to go on with."""
        children = [child for child in parent.children if any(self._kept[child.start : child.end])]
        children = self._privacy_documents(children)
        if not any(map(self._prose, children)):
            return None
        core = max(children, key=self._prose)
        position = children.index(core)
        for edge, leading in ((children[:position], True), (children[:position:-1], False)):
            for child in edge:
                if self._belongs(child, core, leading):
                    break
                self._drop([child])
        dominant = self._prose(core) > 0.7 * sum(map(self._prose, children))
        return core if dominant and core.node.tag not in _TEXT_TAGS else None

    def _privacy_documents(self, children: list[Region]) -> list[Region]:
        """Of several legal documents on one page, leave the privacy and cookie policies."""
        titles = {
            child: self._lines[child.start].text.lower()
            for child in children
            if self._prose(child) > _DOCUMENT and len(self._lines[child.start].text) < 60
        }
        policies = [child for child, title in titles.items() if PRIVACY.search(title)]
        terms = [c for c, title in titles.items() if TERMS.match(title) and c not in policies]
        # A policy may itself have a section on the terms of use, but a smaller one.
        if not policies or sum(map(self._prose, terms)) * 2 < sum(map(self._prose, policies)):
            return children
        policies += [child for child, title in titles.items() if "cookie" in title]
        self._drop(child for child in children if child not in policies)
        return [child for child in children if child in policies]

    def _belongs(self, region: Region, core: Region, leading: bool) -> bool:
        own = self._own(region)
        said = [line for line in own if not _is_mere_link(line)]
        prose = [line for line in said if is_prose(line)]
        apart = core.node.tag not in _TEXT_TAGS and region.node.tag not in _TEXT_TAGS
        if apart and 0 < len(said) < 5 and COOKIE_PROMPT.search(said[0].text.lower()):
            return _alike(region, core)
        if any(is_statement(line.text.lower(), self._language) for line in prose):
            # One such sentence among many links is a teaser or a footer's small print.
            return len(own) - len(said) < 5 or prose_weight(prose) > 60 * (len(own) - len(said))
        if self._prose(region) > (600 if self._language in DATA else 150):
            return True
        if any(_COPYRIGHT.search(line.text) for line in said):
            return False
        if not leading and self._lines[region.start - 1].text.endswith((":", "：")):
            return True
        # An address or a signature has no sentence, but is set like the text before it.
        tag = region.node.tag
        flows = tag in _TEXT_TAGS or (tag == core.node.tag and not core.children)
        if said and (_alike(region, core) or (flows and (prose or not leading))):
            return True
        if prose and len(said) == len(own) and core.node.tag in _TEXT_TAGS:
            return True
        if leading:
            return any(map(_is_title_or_date, said))
        return len(said) * 2 > len(own) and any(_CONTACT.search(line.text) for line in said)


def _repeats(part: Part, region: Region, seen: set[tuple[str, ...]]) -> bool:
    """Pages carry one copy of the text for wide screens and another for narrow ones."""
    wraps = len(region.children) == 1 and region.children[0].end - region.children[0].start == len(
        part.lines
    )
    if part.share < 0.1 or len(part.lines) < 3 or wraps:
        return False
    texts = tuple(line.text for line in part.lines)
    repeated = texts in seen
    seen.add(texts)
    return repeated


def _is_mere_link(line: Line) -> bool:
    return line.navigation and line.kind != "heading"


def _alike(one: Region, other: Region) -> bool:
    """Made by the same template; bare `div`s are anything at all."""
    name = one.node.attributes.get("class")
    same = one.node.tag == other.node.tag and name == other.node.attributes.get("class")
    return same and (bool(name) or one.node.tag != "div")


def _is_title_or_date(line: Line) -> bool:
    if len(line.text) < 80 and PRIVACY.search(line.text.lower()):
        return True
    if line.kind == "heading" and line.level <= 2:
        return True
    return len(line.text) < 45 and bool(_YEAR.search(line.text))
