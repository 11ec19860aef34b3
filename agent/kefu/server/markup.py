"""A reply's Markdown as a tree, from which a page builds elements without ever parsing HTML."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.tree import SyntaxTreeNode

Markup = str | dict[str, Any]

_DEEPEST = 20
_ADDRESS = re.compile(r"(https?://[\w/#?&=%~+.:@!$*,;-]*[\w/#=-])", re.ASCII)
# CommonMark would draw a plain line straight after a list as part of its last item.
_AFTER_LIST = re.compile(r"^(?:[-*+]|\d+[.)]) .*\n(?!\s|(?:[-*+]|\d+[.)]) )", re.MULTILINE)
_LITERAL_STARS = re.compile(r"(?<=[0-9])\*+(?=[0-9])|\*{4,}")
_BOLD = re.compile(r"\*\*(?![\s*])([^*\n]+)(?<!\s)\*\*(?!\*)")


def _stars(state: StateInline, silent: bool) -> bool:
    """Where CommonMark misreads a shop's text: it eats the stars of `138****1234` and `30*40*50`, and leaves those
    of `**注意：**请`."""
    if literal := _LITERAL_STARS.match(state.src, state.pos, state.posMax):
        state.pending += "" if silent else literal[0]
        state.pos = literal.end()
        return True
    if silent or not (bold := _BOLD.match(state.src, state.pos, state.posMax)):
        return False
    end = state.posMax
    state.pos, state.posMax = bold.span(1)
    state.push("strong_open", "strong", 1)
    state.md.inline.tokenize(state)
    state.push("strong_close", "strong", -1)
    state.pos, state.posMax = bold.end(), end
    return True


@cache
def _parser() -> MarkdownIt:
    # The rules left out would hide or restyle lines that were meant as plain text.
    parser = MarkdownIt("js-default", {"maxNesting": _DEEPEST}).disable(["code", "lheading", "reference", "image"])
    parser.inline.ruler.before("emphasis", "stars", _stars)
    return parser


def markup_of(text: str) -> list[Markup]:
    """Each node is a string, or has a `tag` and `children`, with a link's `href` or a list item's `value`."""
    tokens = _parser().parse(_AFTER_LIST.sub("\\g<0>\n", text))
    # The parser's own limit does not cover emphasis.
    if any(span.level > _DEEPEST for token in tokens for span in token.children or ()):
        return [text]
    return list(_nodes(SyntaxTreeNode(tokens).children))


def _nodes(nodes: list[SyntaxTreeNode], *, in_link: bool = False) -> Iterator[Markup]:
    for node in nodes:
        if node.type == "text":
            for index, piece in enumerate([node.content] if in_link else _ADDRESS.split(node.content)):
                if piece:
                    yield {"tag": "a", "href": piece, "children": [piece]} if index % 2 else piece
        elif node.type in ("code_inline", "fence"):
            yield {"tag": "pre" if node.block else "code", "children": [node.content]}
        else:
            children = list(_nodes(node.children, in_link=in_link or node.type == "link"))
            href = str(node.attrs.get("href", ""))
            if node.type == "inline" or node.hidden or (node.type == "link" and not _ADDRESS.match(href)):
                yield from children
            elif node.type == "list_item" and node.info:
                yield {"tag": "li", "value": int(node.info), "children": children}
            else:
                yield {"tag": node.tag, "children": children} | ({"href": href} if href else {})
