"""A text as sentences and clauses, with the figures in each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from kefu_graphs.replies.grounding.figures import LINK, Figure, find_figures
from kefu_graphs.replies.grounding.roles import moments, set_roles
from kefu_tools.mentions.numerals import in_digits

_LINK = re.compile(f"({LINK})")
_DECORATION = re.compile(r"\*+(?![ \d]\d)|\*\*|__|[`\u200b-\u200f\u2060\ufeff]|\\(?=[$*_])")
_BULLET = re.compile(r"(\s*)(?:[-*+•·]\s|\d{1,2}(?:[.)]\s|、)|\|)")
# After an abbreviation such as "Jun." or "p.m.", only a capitalised word starts a new sentence.
_SENTENCE_END = re.compile(
    r"(?<=[。!?])(?![。!?)\"”])\s*|(?<=\.)\s+(?=[A-Z][a-z']* )"
    r"|(?<=\.)(?<!\b[A-Z][a-z]{2}\.)(?<![ap]\.m\.)(?<!e\.g\.)(?<!\b[Nn]o\.)\s+(?![a-z])"
)
_BREAK = re.compile(
    r"[()]|[,;] ?(?:and |but |so )?| ?— ?| – | (?:but|so|while|whereas|because) |但是?|不过|而"
    r"| and (?=(?:i|we|it|its|you|your|the|they|order|is|are|was|has|have|will|an?|\d\w*|quality|no-reason)\b)",
    re.IGNORECASE,
)
_AFTER_A_QUESTION = re.compile(r"(?<=\?)[\"”)]+$")
_BETWEEN_IDS = re.compile(r"(?: ?\([^()]*\))?(?:, ?| and )(?:order |订单 ?)?#?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Clause:
    """A stretch of `sentence`. Its figures' places count from the start of the sentence."""

    line: int
    sentence: str
    start: int
    end: int
    figures: tuple[Figure, ...] = field(compare=False)

    @property
    def text(self) -> str:
        return self.sentence[self.start : self.end]


@dataclass(frozen=True, slots=True)
class Sentence:
    """`depth` is 0 in prose, and grows with the indent of a list item. `moments` are the figures that name one time."""

    text: str
    clauses: tuple[Clause, ...]
    figures: tuple[Figure, ...]
    moments: tuple[tuple[Figure, ...], ...]
    paragraph: int
    line: int
    depth: int


@lru_cache(maxsize=1024)
def read(text: str) -> tuple[Sentence, ...]:
    sentences, paragraph = [], 0
    for number, line in enumerate(text.splitlines()):
        paragraph += not line.strip()
        bullet = _BULLET.match(line)
        depth = len(bullet[1]) + 1 if bullet else 0
        for part in filter(None, _SENTENCE_END.split(_plain(line[bullet.end() if bullet else 0 :]))):
            part = _AFTER_A_QUESTION.sub("", part)
            figures = tuple(find_figures(part))
            clauses, groups = tuple(_clauses(number, part, figures)), moments(part, figures)
            set_roles(part, [(clause.text, clause.figures) for clause in clauses if clause.figures], groups)
            sentences.append(Sentence(part, clauses, figures, groups, paragraph, number, depth))
    return tuple(sentences)


def _plain(line: str) -> str:
    """Without Markdown, and with numbers in digits. Links stay as they are."""
    parts = _LINK.split(line) if "." in line else [line]
    for index in range(0, len(parts), 2):
        words = in_digits(_DECORATION.sub("", parts[index]).replace("’", "'"))
        parts[index] = re.sub(r"(?<=\d)[xX](?=\d{1,3}(?!\d))|\b[xX](?=\d\b)", "×", words)
    return " ".join(parts).strip("#> ")


def _clauses(line: int, sentence: str, figures: Sequence[Figure]) -> Iterator[Clause]:
    """Brackets, figures and lists of ids are never cut."""
    ids = [figure for figure in figures if figure.kind == "id"]
    whole = [(figure.start, figure.end) for figure in figures]
    whole += [(a.end, b.start) for a, b in pairwise(ids) if _BETWEEN_IDS.fullmatch(sentence, a.end, b.start)]
    cuts, depth = [0], 0
    for found in _BREAK.finditer(sentence):
        if found[0] in "()":
            depth = max(0, depth + (1 if found[0] == "(" else -1))
        elif not depth and found.start() and not any(start <= found.start() < end for start, end in whole):
            cuts.append(found.start())
    for start, end in zip(cuts, [*cuts[1:], len(sentence)], strict=True):
        yield Clause(line, sentence, start, end, tuple(figure for figure in figures if start <= figure.start < end))
