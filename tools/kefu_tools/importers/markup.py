"""HTML and Markdown as headings and paragraphs."""

import re
from collections.abc import Iterator, Sequence

from bs4 import BeautifulSoup
from bs4.element import Comment, NavigableString, Tag
from markdown_it import MarkdownIt

from kefu_tools.importers.sections import Block, tidy

_UNREAD = "script, style, template, noscript, svg, nav, form select, [hidden], [role=navigation], body > footer"
_HEADINGS = {f"h{level}": level for level in range(1, 7)} | {"summary": 7, "dt": 7}
_INLINE = re.compile(
    r"a|abbr|b|big|cite|code|del|em|font|i|img|ins|kbd|label|mark|q|s|small|span|strong|su[bp]|time|u|wbr"
)
_QUESTIONS = re.compile(r"\s*(?:questions|问法)\s*[:：](.*)", re.IGNORECASE | re.DOTALL)
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?=[\w-]+:)(.*?)\n---[ \t]*\n", re.DOTALL)
_WITHHELD = re.compile(
    r"^(?:(?:draft|internal|private) *[:=] *\W?(?:true|yes)|published *[:=] *\W?(?:false|no)|status *[:=] *\W?draft)\b",
    re.IGNORECASE | re.MULTILINE,
)
_TITLE = re.compile(r"^title:[ \t]*[\"']?(.*?)[\"']?[ \t]*$", re.MULTILINE)
_TIGHT_HEADING = re.compile(r"^(#{1,6})(?:[\u3000\xa0]+|(?=[\u3400-\u9fff])|(?<=##)(?=[^\s#]))", re.MULTILINE)


def table_blocks(rows: Sequence[Sequence[str]], *, headed: bool) -> Iterator[Block]:
    """Each row as a line that names its columns, so that it can be quoted alone."""
    headed = headed and len(rows) > 1
    for row in rows[headed:]:
        names = [f"{name}: " if name else "" for name in rows[0]] if headed and len(row) == len(rows[0]) else []
        yield Block("; ".join(name + cell for name, cell in zip(names or [""] * len(row), row, strict=True) if cell))


def _table(table: Tag) -> Iterator[Block]:
    rows = [row.find_all(["th", "td"]) for row in table.find_all("tr")]
    if table.caption:
        yield Block(tidy(table.caption.get_text()))
    headed = bool(rows) and all(cell.name == "th" for cell in rows[0])
    yield from table_blocks([[tidy(cell.get_text(" ")) for cell in row] for row in rows], headed=headed)


def _walk(element: Tag) -> Iterator[Block | str]:
    """Running text as strings, and a `Block`, if only an empty one, wherever a line ends."""
    for node in element.children:
        if isinstance(node, Comment) and (listed := _QUESTIONS.match(node)):
            yield Block(questions=tuple(filter(None, map(tidy, re.split("[|｜]", listed[1])))))
        elif type(node) is NavigableString:
            yield str(node)
        elif isinstance(node, Tag):
            yield from _element(node)


def _element(tag: Tag) -> Iterator[Block | str]:
    if tag.name in _HEADINGS:
        yield Block(tidy(tag.get_text()).rstrip("¶").strip(), _HEADINGS[tag.name])
    elif tag.name == "table" and not tag.find(["table", *_HEADINGS]):  # Any other table is page layout.
        yield from _table(tag)
    elif _INLINE.fullmatch(tag.name):
        yield from _walk(tag)
        if (link := str(tag.get("href", ""))).startswith("http") and link not in tag.get_text():
            yield f" ({link})"
    else:
        yield Block()
        if tag.name == "li" and tag.parent and tag.parent.name == "ol":
            yield f"{len(tag.find_previous_siblings('li')) + 1}. "
        yield from _walk(tag)
        yield Block()


def html_blocks(html: str, title: str = "") -> Iterator[Block]:
    """What a reader of the page sees, less its menus. The page's title heads whatever has no heading of its own."""
    page = BeautifulSoup(html, "html.parser")
    for unread in page.select(_UNREAD):
        unread.extract()
    for struck in page.select("del, s, strike"):
        struck.extract()  # Without its line, an old price would read as the present one.
    if page.title:
        title = page.title.extract().get_text()
    if not page.h1:
        yield Block(tidy(title), level=1)
    line = ""
    for piece in (*_walk(page.main or page), Block()):
        if isinstance(piece, str):
            line += piece
        elif piece != Block() or not re.fullmatch(r"\s*\d+\. \s*", line):
            yield from (Block(tidy(line)), piece)
            line = ""


def is_withheld(markdown: str) -> bool:
    """Whether its front matter, in YAML or TOML, keeps it off the shop's site."""
    front = re.match(r"\s*(---|\+\+\+)[ \t]*\n(.*?)\n\1", markdown, re.DOTALL)
    return bool(front and _WITHHELD.search(front[2]))


def markdown_blocks(text: str) -> Iterator[Block]:
    title = None
    if front := _FRONT_MATTER.match(text):
        title, text = _TITLE.search(front[1]), text[front.end() :]
    # Chinese writers often leave out the space after the #, and their editors accept that.
    html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(_TIGHT_HEADING.sub(r"\1 ", text))
    return html_blocks(html, title[1] if title else "")
