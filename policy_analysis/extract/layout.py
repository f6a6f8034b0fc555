"""Lay an HTML tree out as lines, remembering which lines each element holds."""

from dataclasses import dataclass, field
from itertools import pairwise

from selectolax.lexbor import LexborNode

from policy_analysis.document import CELL_SEPARATOR
from policy_analysis.extract.icons import is_spoken_only
from policy_analysis.extract.lines import BULLET, Line, check_length, tidy
from policy_analysis.extract.table import Table

_UNSEEN = frozenset({
    "-comment", "audio", "canvas", "datalist", "embed", "head", "iframe", "img", "input", "link",
    "meta", "noscript", "object", "picture", "rp", "rt", "script", "select", "style", "svg",
    "template", "textarea", "title", "video",
})  # fmt: skip
_INLINE = frozenset({
    "a", "abbr", "b", "bdi", "bdo", "big", "button", "cite", "code", "data", "del", "dfn", "em",
    "font", "i", "ins", "kbd", "label", "mark", "nobr", "o:p", "q", "ruby", "s", "samp", "small",
    "span", "strong", "sub", "sup", "time", "tt", "u", "var", "wbr",
})  # fmt: skip
_HEADINGS = {"h1": 1, "h2": 2, "h3": 3, "h4": 4, "h5": 5, "h6": 6, "summary": 4, "dt": 5}
_BOLD_HEADING_LEVEL = 6
_LONGEST_HEADING = 200
_DEEPEST = 200


@dataclass(slots=True, eq=False)
class Region:
    """An element that holds `lines[start:end]`."""

    node: LexborNode
    start: int
    end: int
    children: list["Region"]


@dataclass
class Layout:
    lines: list[Line] = field(default_factory=list)
    regions: list[Region] = field(default_factory=list)  # the outermost ones so far
    link_targets: frozenset[str] = frozenset()  # the ids that links within the page lead to
    _parts: list[str] = field(default_factory=list)
    _unlinked: bool = False  # the open line has a word outside links and controls
    _unbold: bool = False
    _control: bool = False
    _links: int = 0
    _bold: int = 0
    _heading: int = 0
    _list_depth: int = 0
    _table: Table = field(default_factory=Table)
    _repeated: int = 0  # characters that spanning cells have added

    def _add(self, node: LexborNode, depth: int) -> None:
        tag = node.tag or ""
        if tag in _UNSEEN:
            return
        if depth > _DEEPEST:
            node.strip_tags(["script", "style"])
            self._write(node.text(separator=" "))
        elif tag == "br":
            self._end_line()
        elif tag in _INLINE:
            self._inline(node, tag, depth)
        else:
            self.add_block(node, depth)

    def _children(self, node: LexborNode, depth: int) -> None:
        for child in node.iter(include_text=True):
            text = child.text_content
            if text is None:
                self._add(child, depth + 1)
            elif self._parts or not text.isspace():
                self._write(text)

    def _write(self, text: str) -> None:
        self._parts.append(text)
        if text and not text.isspace():
            if not (self._links or self._unlinked):
                self._unlinked = any(map(str.isalpha, text))
            if not (self._bold or self._unbold):
                self._unbold = any(map(str.isalpha, text))

    def _inline(self, node: LexborNode, tag: str, depth: int) -> None:
        attributes = node.attributes
        if is_spoken_only(attributes.get("class") or ""):
            return
        if masked := attributes.get("data-cfemail"):
            self._write(_unmask(masked))
            return
        href = attributes.get("href")
        link = tag in ("button", "label") or (href is not None and not _is_contact(href))
        bold = tag in ("b", "strong")
        self._control |= link and (href is None or "#" in href or href.startswith("javascript:"))
        self._links += link
        self._bold += bold
        self._children(node, depth)
        self._links -= link
        self._bold -= bold

    def add_block(self, node: LexborNode, depth: int = 0) -> None:
        self._end_line()
        tag, start, inner = node.tag or "", len(self.lines), len(self.regions)
        outer = self._heading, self._list_depth
        self._heading = _HEADINGS.get(tag, self._heading)
        self._list_depth += tag == "li"
        if tag == "tr":
            self._row(node, depth)
        elif tag == "table":
            outer_table, self._table = self._table, Table()
            self._children(node, depth)
            self._table = outer_table
        else:
            if tag in ("tbody", "tfoot"):
                self._table.end_row_group()
            self._children(node, depth)
        self._end_line()
        self._heading, self._list_depth = outer
        if len(self.lines) == start + 1 and self.link_targets:
            self._mark_if_linked_to(node, self.lines[start])
        if len(self.lines) > start:
            self.regions[inner:] = [Region(node, start, len(self.lines), self.regions[inner:])]

    def _mark_if_linked_to(self, node: LexborNode, line: Line) -> None:
        """A short line that the page's own contents list leads to is a section's heading."""
        is_title = len(line.text) <= _LONGEST_HEADING and not line.text.endswith(".")
        is_free = line.kind in ("heading", "paragraph") and not line.navigation
        if is_title and is_free and node.attributes.get("id") in self.link_targets:
            line.kind, line.level, line.linked_to = "heading", self._heading or 2, True

    def _row(self, row: LexborNode, depth: int) -> None:
        """Join a data row's cells into one line; a table that lays out the page stays lines."""
        start, regions = len(self.lines), len(self.regions)
        cells = []
        for cell in row.iter():
            first = len(self.lines)
            self._add(cell, depth + 1)
            if cell.tag in ("td", "th"):
                cells.append((cell, _cell_text(self.lines[first:])))
        lines, table = self.lines[start:], self._table
        lays_out = len(lines) > 40 or row.css_first("h1, h2, table") is not None
        texts = table.place([(cell, "" if lays_out else text) for cell, text in cells])
        own = [text for _, text in cells]
        self._repeated += max(sum(map(len, texts)) + len(texts) - sum(map(len, own)) - len(own), 0)
        check_length(self._repeated)
        filled = sum(map(bool, own))
        # One cell across the table is a title or a note.
        if lays_out or not filled or (filled == 1 and len(set(texts) - {""}) == 1):
            return
        parent = row.parent
        marked = row.css_first("td") is None or (parent is not None and parent.tag == "thead")
        if table.columns:
            is_header = marked and table.in_header
        else:
            is_header = marked or all(line.kind == "heading" for line in lines)
        text = CELL_SEPARATOR.join(texts).strip()
        navigation = all(line.navigation for line in lines)
        columns = () if is_header else table.columns
        self.lines[start:] = [Line(text, "table_row", 0, columns, navigation)]
        del self.regions[regions:]
        table.in_header = is_header
        if is_header:
            table.add_header(texts)

    def _end_line(self) -> None:
        if not self._parts:
            return
        text = tidy("".join(self._parts))
        if text:
            line = Line(text, navigation=not self._unlinked and any(map(str.isalpha, text)))
            line.control = self._control
            short = len(text) <= _LONGEST_HEADING
            if self._heading and short:
                line.kind, line.level = "heading", self._heading
            elif bullet := BULLET.match(text):
                line.text = text[bullet.end() :]
                line.kind, line.level = "list_item", max(self._list_depth, 1)
            elif self._list_depth:
                line.kind, line.level = "list_item", self._list_depth
            elif short and not self._unbold and (len(text) < 60 or not text.endswith(".")):
                line.kind, line.level = "heading", _BOLD_HEADING_LEVEL
            self.lines.append(line)
        self._parts.clear()
        self._unlinked = self._unbold = self._control = False


def _cell_text(lines: list[Line]) -> str:
    parts = []
    for line, following in pairwise(lines):
        listed = "list_item" in (line.kind, following.kind) and line.text[-1] not in ".,:;!?"
        parts += [line.text, "; " if listed else " "]
    return "".join(parts + [line.text for line in lines[-1:]])


def _is_contact(href: str) -> bool:
    return href.startswith(("mailto:", "tel:")) or "/email-protection" in href


def _unmask(masked: str) -> str:
    """Cloudflare hides an e-mail address from scrapers, under a new key in each reply."""
    try:
        key, *rest = bytes.fromhex(masked)
    except ValueError:
        return ""
    return bytes(byte ^ key for byte in rest).decode(errors="replace")
