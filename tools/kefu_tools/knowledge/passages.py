"""A passage: the unit that is stored, searched and quoted."""

import hashlib
import json
import re
from dataclasses import dataclass
from functools import cached_property

from kefu_tools.language import Language, detect_language

_SENTENCE_END = re.compile(r"(?<=[.!?])(?=\s)|(?<=[。！？；\n])")
_SHORTEST_KEY = 40  # In bytes, since a Chinese character says about as much as three letters.


def sentences(text: str) -> list[str]:
    """Pieces that join up to the text again."""
    return [piece for piece in _SENTENCE_END.split(text) if piece]


def source_of(file: str, section: str) -> str:
    return f"{file} › {section}" if section else file


def _as_key(text: str) -> str:
    return text.replace("_", " ").lower()


@dataclass(frozen=True)
class Passage:
    """`file` is as it is cited. `section` is the path of headings down to `title`, and a PDF's page."""

    file: str
    title: str
    section: str
    text: str
    questions: tuple[str, ...] = ()

    @property
    def source(self) -> str:
        return source_of(self.file, self.section)

    def id(self, origin: str) -> str:
        """The same for the same content, so a second import leaves it and its vectors alone."""
        content = json.dumps([origin, self.file, self.title, self.section, self.text, self.questions])
        return hashlib.blake2b(content.encode(), digest_size=16).hexdigest()

    @cached_property
    def language(self) -> Language:
        return detect_language(" ".join([self.title, *self.questions, self.text]), "en")

    @cached_property
    def keys(self) -> list[str]:
        """The short texts that a query is compared with: the headings, each example question and each sentence.

        Their vectors are stored, so a change here needs a migration.
        """
        headings = " ".join(self.section.split(" › ")[-2:]) if self.section.endswith(self.title) else self.title
        statements = [""]
        for sentence in sentences(self.text):
            if len(statements[-1].encode()) >= _SHORTEST_KEY:
                statements.append("")
            statements[-1] += sentence
        keys = [headings, *self.questions, *(f"{self.title}: {statement.strip()}" for statement in statements)]
        return list(dict.fromkeys(map(_as_key, keys)))

    @property
    def question_keys(self) -> list[int]:
        """The places in `keys` of the example questions, less one that is the title, which every key repeats."""
        asked = set(map(_as_key, self.questions)) - {_as_key(self.title)}
        return [place for place, key in enumerate(self.keys) if key in asked]
