"""Find the policy in a web page."""

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from policy_analysis.extract.content import Page
from policy_analysis.extract.filler import drop_filler
from policy_analysis.extract.icons import spell_icons
from policy_analysis.extract.language import language_of
from policy_analysis.extract.layout import Layout
from policy_analysis.extract.lines import Line, UnreadableError, is_prose, tidy
from policy_analysis.extract.navigation import settle_navigation
from policy_analysis.extract.tree import parse

# Markdown's parser is slow at each of these, and quick at everything between them.
_MARKS = "\n!#$%&*+-:<=>@[\\]^_`{|}~"
_MOST_MARKS = 150_000


def read_html(page: str, selector: str | None) -> tuple[list[Line], str | None]:
    """Return the policy's lines and the page's title."""
    tree = parse(page)
    layout = _lay_out(tree, selector or "body")
    lines = layout.lines
    title_element = tree.css_first("head > title")
    title = tidy(title_element.text()) if title_element else ""
    if selector and not lines:
        raise UnreadableError(f"the selector {selector!r} matches no text")
    if layout.regions and not selector:
        language = language_of("\n".join(line.text for line in lines if is_prose(line)))
        lines = Page(layout.regions[0], lines, language).main_content(title)
    return settle_navigation(lines), title or None


def read_markdown(text: str) -> list[Line]:
    from markdown_it import MarkdownIt

    if sum(map(text.count, _MARKS)) > _MOST_MARKS:
        raise UnreadableError(f"the Markdown has more than {_MOST_MARKS:,} lines and marks")
    page = MarkdownIt().enable("table").render(text.replace("\xa0", " ").replace("\0", ""))
    return settle_navigation(_lay_out(parse(page), "body").lines)


def check_selector(selector: str) -> None:
    """Raise `UnreadableError` unless `selector` is valid CSS."""
    _lay_out(parse(""), selector)


def _lay_out(tree: LexborHTMLParser, selector: str) -> Layout:
    spell_icons(tree)
    drop_filler(tree)
    try:
        nodes = dict.fromkeys(tree.css(selector))
    except SelectolaxError as error:
        raise UnreadableError(f"{selector!r} is not a CSS selector") from error
    links = (link.attributes["href"] or "" for link in tree.css("a[href^='#']"))
    layout = Layout(link_targets=frozenset(link[1:] for link in links))
    for node in nodes:
        ancestor = node.parent
        while ancestor is not None and ancestor not in nodes:
            ancestor = ancestor.parent
        if ancestor is None:
            layout.add_block(node)
    return layout
