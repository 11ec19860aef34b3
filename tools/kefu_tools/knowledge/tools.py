"""The tool that answers from the shop's help articles."""

from kefu_tools.contract.declare import ShopTool, Words, shop_tool
from kefu_tools.contract.results import Caller, Result, Source
from kefu_tools.knowledge.base import Knowledge
from kefu_tools.language import say

_FIRST_SEARCH_SECONDS = 120  # It may have to fetch the model and embed the articles.


def knowledge_tools(knowledge: Knowledge) -> list[ShopTool]:
    @shop_tool()
    def search_knowledge(caller: Caller, query: Words) -> Result:
        """Search the shop's help articles: policies, returns, delivery times, membership, payment, troubleshooting."""
        hits = knowledge.search(query, language=caller.language)
        if not hits:
            return Result(outcome="not_found", text=say(caller.language, "knowledge.not_found"))
        cited = [say(caller.language, "knowledge.cited", text=hit.text, source=hit.source) for hit in hits if hit.leads]
        return Result(
            data={"passages": [{"title": hit.title, "text": hit.text, "source": hit.source} for hit in hits]},
            text="\n".join(cited),
            sources=tuple(Source(kind="knowledge", ref=hit.source, at=hit.saved_at, title=hit.title) for hit in hits),
        )

    search_knowledge.timeout = _FIRST_SEARCH_SECONDS
    return [search_knowledge]
