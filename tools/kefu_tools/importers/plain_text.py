"""Text with no markup, as in a PDF, as headings and paragraphs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from kefu_tools.importers.sections import Block, tidy

_HEADING_BYTES = 70
_BOLD_HEADING_BYTES = 160
_QUESTION_BYTES = 300
_BOLD_LEVEL = 11  # Under every heading that has a style or a tag.
_RULE = re.compile(r"[-=_*~]{3,}")
_BULLET = re.compile(r"[-*•·]\s|\d+[.)、]")
_STATEMENT = re.compile(r"[.!,;:。！，；：][\"'”’)）]?$|(?<!^Q)(?<!^问)[:：].*[^?？]$|[。！]|\w{3}[.!] ")
_SENTENCE_END = tuple(".!?。！？")


def is_question(line: str) -> bool:
    return line.endswith(("?", "？")) or bool(re.match(r"(?:Q\d*|问题?\d*)[:：]", line))


def looks_like_heading(line: str, longest: int = _HEADING_BYTES) -> bool:
    """Whether it is short and no statement. A question may be longer."""
    if not line or line[0] in "-*•·":
        return False
    if is_question(line):
        longest = _QUESTION_BYTES
    return len(line.encode()) <= longest and not _STATEMENT.search(line)


def bold_led_blocks(runs: Sequence[tuple[str, bool]]) -> Iterator[Block]:
    """A paragraph, from its runs of text and whether each is bold.

    Many writers make a heading by setting a line in bold, or open an answer with its question in bold.
    """
    plain_from = next((at for at, (text, bold) in enumerate(runs) if not bold and text.strip()), len(runs))
    lead = tidy("".join(text for text, _ in runs[:plain_from]))
    rest = tidy("".join(text for text, _ in runs[plain_from:]))
    if is_question(lead) and len(lead.encode()) <= _QUESTION_BYTES:
        yield from (Block(lead, _BOLD_LEVEL), Block(rest))
    elif not rest and looks_like_heading(lead, _BOLD_HEADING_BYTES):
        yield Block(lead, _BOLD_LEVEL)
    else:
        yield Block(tidy("".join(text for text, _ in runs)))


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
