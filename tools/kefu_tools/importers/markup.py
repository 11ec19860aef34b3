"""HTML and Markdown as headings and paragraphs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import urljoin

from bs4 import BeautifulSoup
from bs4.element import Comment, NavigableString, Tag
from markdown_it import MarkdownIt

from kefu_tools.importers.cells import link_note
from kefu_tools.importers.front_matter import split_front_matter
from kefu_tools.importers.html_page import LimitError, Visibility, is_furniture, page_marks, parse_html
from kefu_tools.importers.plain_text import bold_led_blocks
from kefu_tools.importers.sections import MAX_CHARACTERS, Article, Block, tidy

MAX_MARKDOWN_SIGNS = 300_000
_HEADINGS = {f"h{level}": level for level in range(1, 7)} | {"summary": 7, "dt": 7}
_INLINE = re.compile(r"a|abbr|b|big|cite|code|em|font|i|img|ins|kbd|label|mark|q|small|span|strong|su[bp]|time|u|wbr")
_STRUCK = ("del", "s", "strike")  # Without its line, an old price would read as the present one.
_QUESTIONS = re.compile(r"\s*(?:questions|问法)\s*[:：](.*)", re.IGNORECASE | re.DOTALL)
_TIGHT_HEADING = re.compile(r"^(#{1,6})(?:[\u3000\xa0]+|(?=[\u3400-\u9fff])|(?<=##)(?=[^\s#]))", re.MULTILINE)
_WIDEST_TABLE = 100


def table_blocks(rows: Sequence[Sequence[str]], *, headed: bool) -> Iterator[Block]:
    """Each row as a line that names its columns, so that it can be quoted alone."""
    names: Sequence[str] = ()
    if headed and len(rows) > 1:
        names, rows = rows[0], rows[1:]
    for row in rows:
        if len(row) > 1 and len(set(row)) == 1 and not names:
            yield Block(row[0])  # One cell across the table.
        elif len(row) == len(names):
            named = [f"{name}: {cell}" if name else cell for name, cell in zip(names, row, strict=True) if cell]
            yield Block("; ".join(dict.fromkeys(named)))
        else:
            yield Block("; ".join(filter(None, row)))


def _number(tag: Tag, attribute: str) -> int:
    written = str(tag.get(attribute, "")).strip()
    return int(written) if re.fullmatch("[0-9]{1,6}", written) else 1


@dataclass(frozen=True)
class _Words:
    """A run of text within a line."""

    text: str
    bold: bool = False


class _Reader:
    """Walks a page once. `address` is the page's own, which its relative links start from."""

    def __init__(self, page: BeautifulSoup, address: str) -> None:
        self._visibility = Visibility(page)
        self._address = address
        self._characters = 0
        self.has_hidden_text = False

    def blocks(self, root: Tag) -> Iterator[Block]:
        line: list[_Words] = []
        for piece in (*self._children(root, bold=False), Block()):
            if isinstance(piece, _Words):
                line.append(piece)
                continue
            if piece == Block() and len(line) < 3 and re.fullmatch(r"\d+\.", "".join(w.text for w in line).strip()):
                continue  # A list item's number waits for its first paragraph.
            yield from bold_led_blocks([(words.text, words.bold) for words in line])
            yield piece
            line = []

    def _spend(self, characters: int) -> None:
        """Merged cells, column names and relative links can make far more text than the page has."""
        self._characters += characters
        if self._characters > MAX_CHARACTERS:
            raise LimitError(f"has more than the limit of {MAX_CHARACTERS:,} characters")

    def _is_read(self, tag: Tag) -> bool:
        if is_furniture(tag) or tag.name in _STRUCK:
            return False
        if self._visibility.hides(tag):
            self.has_hidden_text = self.has_hidden_text or bool(tag.get_text(strip=True))
            return False
        return True

    def _children(self, parent: Tag, *, bold: bool) -> Iterator[Block | _Words]:
        """Running text as `_Words`, and a `Block`, if only an empty one, wherever a line ends."""
        item = _number(parent, "start")
        for node in parent.children:
            if isinstance(node, Comment) and (listed := _QUESTIONS.match(node)):
                yield Block(questions=tuple(filter(None, map(tidy, re.split("[|｜]", listed[1])))))
            elif type(node) is NavigableString:
                self._spend(len(node.strip()))
                yield _Words(str(node), bold)
            elif isinstance(node, Tag) and self._is_read(node):
                if node.name == "li" and parent.name == "ol":
                    yield from (Block(), _Words(f"{item}. "))
                    item += 1
                yield from self._element(node, bold=bold)

    def _element(self, tag: Tag, *, bold: bool) -> Iterator[Block | _Words]:
        if tag.name in _HEADINGS:
            yield from self._heading(tag)
        elif tag.name == "table" and not tag.find(["table", *_HEADINGS]):  # Any other table is page layout.
            yield from self._table(tag)
        elif _INLINE.fullmatch(tag.name):
            yield from self._children(tag, bold=bold or tag.name in ("b", "strong"))
            if note := self._link_note(tag):
                yield _Words(note)
        else:
            yield Block()
            yield from self._children(tag, bold=bold)
            yield Block()

    def _link_note(self, tag: Tag) -> str:
        link = str(tag.get("href", ""))
        if not link or link.startswith("#"):
            return ""
        try:
            note = link_note(tag.get_text(), urljoin(self._address, link))
        except ValueError:  # It is no address.
            return ""
        self._spend(len(note))
        return note

    def _text(self, tag: Tag) -> str:
        pieces = self._children(tag, bold=False)
        return tidy("".join(piece.text if isinstance(piece, _Words) else f" {piece.text} " for piece in pieces))

    def _heading(self, tag: Tag) -> Iterator[Block]:
        """A link in a heading goes under it, as the heading is what a passage is cited by."""
        text = self._text(tag)
        notes = [note for link in tag.find_all("a", limit=5) if (note := self._link_note(link)) and note in text]
        for note in notes:
            text = text.replace(note, "")
        yield Block(text.rstrip("¶").strip(), _HEADINGS[tag.name])
        yield from (Block(note.strip()) for note in notes if note.strip(" ()") != self._address)

    def _rows(self, parent: Tag) -> Iterator[list[Tag]]:
        for child in filter(self._is_read, parent.find_all(True, recursive=False)):
            if child.name == "tr":
                yield list(filter(self._is_read, child.find_all(["th", "td"])))
            else:
                yield from self._rows(child)

    def _table(self, table: Tag) -> Iterator[Block]:
        if table.caption and self._is_read(table.caption):
            yield Block(self._text(table.caption))
        rows = list(self._rows(table))
        headed = bool(rows) and all(cell.name == "th" for cell in rows[0])
        for block in table_blocks(list(self._filled(rows)), headed=headed):
            self._spend(len(block.text))
            yield block

    def _filled(self, rows: list[list[Tag]]) -> Iterator[list[str]]:
        """Each row's texts, with a merged cell in every place that it spans."""
        from_above: dict[int, tuple[str, int]] = {}  # By column: the text, and the row at which it ends.
        for number, row in enumerate(rows):
            from_above = {column: span for column, span in from_above.items() if span[1] > number}
            texts = {column: text for column, (text, _) in from_above.items()}
            column = 0
            for cell in row:
                text = self._text(cell)
                for _ in range(min(_number(cell, "colspan"), _WIDEST_TABLE) or 1):
                    while column in texts:
                        column += 1
                    texts[column] = text
                    from_above[column] = text, number + (_number(cell, "rowspan") or len(rows))
            self._spend(sum(len(text) + 1 for text in texts.values()))
            yield [texts.get(column, "") for column in range(max(texts, default=-1) + 1)]


def page_article(page: BeautifulSoup, title: str = "", address: str = "") -> Article:
    """What a reader of the page sees, less its menus. The page's title heads whatever has no heading of its own."""
    if base := page.find("base", href=True):
        address = urljoin(address, str(base["href"]))
    reader = _Reader(page, address)
    blocks = list(reader.blocks(page.main or page.find(None, role="main") or page))
    if page.title and not page.title.find_parent("svg"):
        title = page.title.get_text()
    if not any(block.level == 1 and block.text for block in blocks):
        blocks.insert(0, Block(tidy(title), level=1))
    return Article(blocks, page_marks(page), has_hidden_text=reader.has_hidden_text)


def html_article(html: str) -> Article:
    """Raises LimitError."""
    return page_article(parse_html(html))


def markdown_article(text: str) -> Article:
    """Raises LimitError."""
    if sum(map(text.count, "\n*_[`|<>~&\\")) > MAX_MARKDOWN_SIGNS:
        raise LimitError(f"has more than the limit of {MAX_MARKDOWN_SIGNS:,} lines and signs of Markdown")
    marks, text = split_front_matter(text)
    # Chinese writers often leave out the space after the #, and their editors accept that.
    html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(_TIGHT_HEADING.sub(r"\1 ", text))
    article = page_article(parse_html(html), next((value for name, value in marks if name == "title"), ""))
    article.marks += marks
    return article
