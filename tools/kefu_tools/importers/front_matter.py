"""The names and values at the top of a Markdown file, in YAML or TOML.

It is read line by line, because people's front matter is often not valid in either, and a mark must count all the same.
"""

import re

from kefu_tools.importers.audience import Mark

_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+)[ \t]*\n(.*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_ENTRY = re.compile(r"""([ \t]*)["']?(\w[\w .-]{0,99})["']?[ \t]{0,20}[:=：](.*)""")
_INLINE_ENTRY = re.compile(r"""[{,]\s*["']?([\w-]{1,99})["']?\s*[:=]([^,{}]*)""")
_TABLE = re.compile(r"\[+([\w.-]+)\]+\s*")


def _value(written: str) -> str:
    written = written.strip().removeprefix("- ")
    if quoted := re.match(r"""(["'])(.*)\1""", written):
        return quoted[2]
    return written.partition(" #")[0].strip()


def _entries(front: str) -> list[Mark]:
    entries: list[Mark] = []
    parents: list[tuple[int, str]] = []
    for line in front.splitlines():
        if table := _TABLE.fullmatch(line):
            parents = [(-1, table[1])]
        elif entry := _ENTRY.fullmatch(line):
            indent = len(entry[1])
            parents = [*(parent for parent in parents[:8] if parent[0] < indent), (indent, entry[2].strip())]
            name = ".".join(key for _, key in parents)
            if entry[3].lstrip().startswith("{"):
                entries += [(f"{name}.{key}", _value(value)) for key, value in _INLINE_ENTRY.findall(entry[3])]
            else:
                entries.append((name, _value(f" {entry[3]}")))
        elif entries and not line.lstrip().startswith("#"):
            entries.append((entries[-1][0], _value(line)))  # An item of a list.
    return entries


def split_front_matter(text: str) -> tuple[list[Mark], str]:
    """The entries, with dots in nested names, and the text that follows them."""
    front = _FRONT_MATTER.match(text)
    if not front:
        return [], text
    lines = [line for line in front[2].splitlines() if line.strip() and not line.startswith("#")]
    if not lines or not (_ENTRY.fullmatch(lines[0]) or _TABLE.fullmatch(lines[0])):
        return [], text  # Those were horizontal rules.
    return _entries(front[2]), text[front.end() :]
