"""A DOCX file as headings and paragraphs."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import docx
from docx.oxml.ns import qn
from docx.table import Table
from docx.text.paragraph import Paragraph
from docx.text.run import Run

from kefu_tools.importers.cells import link_note
from kefu_tools.importers.markup import table_blocks
from kefu_tools.importers.plain_text import bold_led_blocks
from kefu_tools.importers.sections import Article, Block, tidy

_UNSEEN = "ancestor::w:del or ancestor::w:moveFrom or w:rPr/w:strike[not(@w:val)] or w:rPr/w:vanish[not(@w:val)]"
_LINK_FIELD = re.compile(r'HYPERLINK\s+"([^"]+)"')


def _lineage(style: Any) -> Iterator[Any]:
    for _ in range(10):  # A damaged file's styles may be based on each other.
        if style is None:
            return
        yield style
        style = style.base_style


def _heading_level(paragraph: Paragraph) -> int:
    for style in _lineage(paragraph.style):
        if named := re.fullmatch(r"(?i:heading|标题) ?(\d)|Title", style.name or ""):
            return int(named[1] or 0) + 1
    return 0


def _is_bold(run: Any, paragraph: Paragraph) -> bool:
    text = Run(run, paragraph)
    if text.bold is not None:
        return text.bold
    styles: list[Any] = []
    # Looking up the default style is slow, so only named ones are asked.
    if run.style:
        styles += _lineage(text.style)
    if paragraph._p.style:
        styles += _lineage(paragraph.style)
    return next((style.font.bold for style in styles if style.font.bold is not None), False)


def _link_around(run: Any, paragraph: Paragraph) -> tuple[Any, str]:
    """The link element that holds a run, and its address."""
    for holder in run.iterancestors(qn("w:hyperlink"), qn("w:fldSimple")):
        if relation := paragraph.part.rels.get(holder.get(qn("r:id"))):
            anchor = holder.get(qn("w:anchor"))
            return holder, f"{relation.target_ref}#{anchor}" if anchor else relation.target_ref
        if field := _LINK_FIELD.search(holder.get(qn("w:instr"), "")):
            return holder, field[1]
    return None, ""


def _runs(paragraph: Paragraph) -> Iterator[tuple[str, bool]]:
    """The text that Word shows, with whether it is bold, and each link's address after its words."""
    # `paragraph.runs` leaves out tracked insertions, links and fields, and has hidden text.
    runs = paragraph._p.xpath(f".//w:r[not({_UNSEEN})]")
    whole = "".join(run.text for run in runs)
    links = [_link_around(run, paragraph) for run in runs]
    instruction = ""
    for at, run in enumerate(runs):
        yield run.text, _is_bold(run, paragraph)
        holder, address = links[at]
        if address and (at + 1 == len(runs) or links[at + 1][0] is not holder):
            yield link_note(whole, address), False
        instruction += "".join(part.text or "" for part in run.iter(qn("w:instrText")))
        if instruction and run.xpath("w:fldChar[@w:fldCharType='end']"):
            if field := _LINK_FIELD.search(instruction):
                yield link_note(whole, field[1]), False
            instruction = ""


def _text(part: Paragraph | Table) -> str:
    if isinstance(part, Table):
        return " ".join(block.text for block in _table(part))
    return tidy("".join(text for text, _ in _runs(part)))


def _table(table: Table) -> Iterator[Block]:
    # `row.cells` repeats a merged cell in each place that it spans.
    rows = [[" ".join(map(_text, cell.iter_inner_content())).strip() for cell in row.cells] for row in table.rows]
    # Word doesn't mark header rows reliably, and two columns are most often names and values.
    return table_blocks(rows, headed=len(table.columns) > 2)


def word_article(path: Path) -> Article:
    with path.open("rb") as file:
        document = docx.Document(file)
    blocks: list[Block] = []
    for part in document.iter_inner_content():
        if isinstance(part, Table):
            blocks += _table(part)
        elif level := _heading_level(part):
            blocks.append(Block(_text(part), level))
        else:
            blocks += bold_led_blocks(list(_runs(part)))
    edges = [edge for section in document.sections for edge in (section.header, section.footer)]
    margins = [_text(part) for edge in edges if not edge.is_linked_to_previous for part in edge.iter_inner_content()]
    return Article(blocks, [("status", document.core_properties.content_status)], margins)
