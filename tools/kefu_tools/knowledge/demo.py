"""The demo shop's help articles."""

from functools import cache
from pathlib import Path

from kefu_tools.knowledge.base import Knowledge
from kefu_tools.knowledge.passages import Passage

DEMO_ORIGIN = "demo"
_ARTICLES = Path(__file__).parent / "articles"


@cache
def demo_passages() -> list[Passage]:
    from kefu_tools.importers.markup import markdown_article
    from kefu_tools.importers.sections import passages_of

    return [
        passage
        for path in sorted(_ARTICLES.glob("*/*.md"))
        for passage in passages_of(markdown_article(path.read_text(encoding="utf-8")).blocks, path.name)
    ]


def add_demo_articles(knowledge: Knowledge) -> None:
    """Loads no model: the articles get their vectors at the first search."""
    knowledge.replace({DEMO_ORIGIN: demo_passages()}, embed=False)
