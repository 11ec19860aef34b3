"""Text with no markup, as in a PDF, as headings and paragraphs."""

import re
from collections.abc import Iterator
from dataclasses import replace

from kefu_tools.importers.sections import Block, tidy

_HEADING_BYTES = 70
_RULE = re.compile(r"[-=_*~]{3,}")
_BULLET = re.compile(r"[-*•·]\s|\d+[.)、]")
_STATEMENT = re.compile(r"[.!,;:。！，；：][\"'”’)）]?$|(?<!^Q)(?<!^问)[:：].*[^?？]$|[。！]|\w{3}[.!] ")
_SENTENCE_END = tuple(".!?。！？")


def looks_like_heading(line: str) -> bool:
    return 0 < len(line.encode()) <= _HEADING_BYTES and not _STATEMENT.search(line) and line[0] not in "-*•·"


def plain_blocks(text: str, page: int | None = None) -> Iterator[Block]:
    """Without markup, a heading is a short line with no full stop that starts a paragraph and has text under it."""
    lines = ["" if _RULE.fullmatch(line) else line for line in map(tidy, text.splitlines())]
    paragraph: list[str] = []
    for number, line in enumerate([*lines, ""]):
        below = next(filter(None, lines[number + 1 : number + 4]), "")
        starts = not paragraph or paragraph[-1].endswith(_SENTENCE_END)
        runs_on = below[:1].islower() or (_BULLET.match(line) and _BULLET.match(below))
        heading = starts and below and not runs_on and looks_like_heading(line)
        if heading or not line or _BULLET.match(line):
            yield Block(tidy("\n".join(paragraph)), page=page)
            paragraph = []
        if heading:
            yield Block(line, level=2, page=page)
        elif line:
            paragraph.append(line)


def titled(blocks: Iterator[Block]) -> Iterator[Block]:
    """A first heading that has another right under it is the title of them all."""
    filled = [block for block in blocks if block.text]
    if len(filled) > 1 and filled[0].level and filled[1].level:
        filled[0] = replace(filled[0], level=1)
    return iter(filled)
