"""A real MCP server, for the tests. Run as a script, it talks over standard input and output."""

from fastmcp import FastMCP
from fastmcp.exceptions import ToolError
from fastmcp.tools import ToolResult

server = FastMCP("loyalty")
calls = []


@server.tool(annotations={"readOnlyHint": True})
def points(card: str) -> dict:
    """A loyalty card's points."""
    return {"card": card, "points": 420}


@server.tool
def redeem(gift: str) -> str:
    """Swap points for a gift."""
    calls.append(gift)
    if gift == "yacht":
        raise RuntimeError("The warehouse is down.")
    if gift == "car":
        raise ToolError("You have too few points.")
    return f"A {gift} is yours."


@server.tool(name="card.tier", annotations={"readOnlyHint": True})
def tier() -> ToolResult:
    """The customer's tier, as structured content and no text."""
    return ToolResult(content=[], structured_content={"tier": "platinum"})


if __name__ == "__main__":
    server.run(show_banner=False)
