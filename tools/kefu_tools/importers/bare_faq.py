"""A sheet of questions and answers that has no header row."""

from kefu_tools.importers.cells import copied_from, displayed, link_note, link_of
from kefu_tools.importers.formats import Cells
from kefu_tools.importers.plain_text import is_question, looks_like_heading
from kefu_tools.importers.sections import Block, tidy


def _text(cell: str) -> str:
    text = displayed(cell).strip()
    return text + link_note(text, link_of(cell))


def _asked(question: str) -> list[Block]:
    return [Block(question, level=2), Block(questions=(question,))]


def _one_column(cells: list[str]) -> list[Block]:
    """Each question is followed by its answer, in the same cell or in those below."""
    blocks: list[Block] = []
    for line in filter(None, (tidy(line) for cell in cells for line in cell.splitlines())):
        if is_question(line) and looks_like_heading(line):
            if blocks and blocks[-1].questions:  # Two wordings of one question.
                blocks.append(Block(questions=(line,)))
            else:
                blocks += _asked(line)
        elif not blocks and looks_like_heading(line):
            blocks.append(Block(line, level=1))
        else:
            blocks.append(Block(line))
    is_answered = any(block.questions for block in blocks) and not blocks[-1].questions
    return blocks if is_answered else []


def _two_columns(rows: list[list[str]]) -> list[Block]:
    """A question beside its answer. The first pair must be one, or it may be headers that are not known."""
    pairs = [row for row in rows if len(row) == 2]
    asks = [is_question(tidy(question)) for question, _ in pairs]
    if not asks[0] or sum(asks) * 2 <= len(asks):
        return []
    blocks: list[Block] = []
    for row in rows:
        if len(row) == 2:
            blocks += [*_asked(tidy(row[0])), *(Block(tidy(line)) for line in row[1].splitlines())]
        elif is_question(row[0]):
            return []  # It has no answer.
        else:
            blocks.append(Block(tidy(row[0]), level=1))
    return blocks


def bare_faq_blocks(cells: Cells) -> list[Block]:
    """Empty unless the sheet is one or two columns of questions and answers. A third might mark who may read them."""
    rows = []
    for _, row in cells:
        filled = [_text(cell) for cell in row if cell.strip() and copied_from(cell) != "left"]
        if len(filled) > 2:
            return []
        if filled:
            rows.append(filled)
    if all(len(row) == 1 for row in rows):
        return _one_column([row[0] for row in rows])
    return _two_columns(rows)
