"""A graph drawn as SVG, here and not by an online renderer."""

from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from langchain_core.runnables.graph import Edge, Graph

_PITCH, _HALF_WIDTH, _HALF_HEIGHT, _RISE = 130, 42, 17, 24
# Fixed colours that read on a light page and on a dark one.
_ARROW = (
    '<marker id="tip" refX="8" refY="4" markerWidth="8" markerHeight="8" orient="auto" markerUnits="userSpaceOnUse">'
    '<path d="M0 0l8 4-8 4z" fill="#888"/></marker>'
)


def _node(name: str, place: int) -> str:
    x, is_end = place * _PITCH, name.startswith("__")
    return (
        f'<rect x="{x - _HALF_WIDTH}" y="{-_HALF_HEIGHT}" width="{2 * _HALF_WIDTH}" height="{2 * _HALF_HEIGHT}" '
        f'rx="{_HALF_HEIGHT if is_end else 6}" fill="{"#6b7280" if is_end else "#2f6fd6"}"/>'
        f'<text x="{x}" y="5" text-anchor="middle" fill="#fff">{escape(name.strip("_"))}</text>'
    )


def _edge(edge: "Edge", places: dict[str, int]) -> str:
    start, span = places[edge.source] * _PITCH, places[edge.target] - places[edge.source]
    if span == 1:
        path = f"M{start + _HALF_WIDTH} 0H{start + _PITCH - _HALF_WIDTH}"
    elif span == 0:
        bottom = _HALF_HEIGHT + _RISE
        path = f"M{start - 9} {_HALF_HEIGHT}C{start - 12} {bottom} {start + 12} {bottom} {start + 9} {_HALF_HEIGHT}"
    else:
        # Forward edges arch over the row and backward ones under it. A longer one starts further out, to nest.
        side = -1 if span > 0 else 1
        inset, y = side * (12 * abs(span) - 48), side * _HALF_HEIGHT
        first, last, top = start + inset, start + span * _PITCH - inset, y + side * _RISE * max(abs(span), 2)
        path = f"M{first} {y}C{first} {top} {last} {top} {last} {y}"
    dashes = ' stroke-dasharray="5 4"' if edge.conditional else ""
    return f'<path d="{path}" fill="none" stroke="#888" stroke-width="1.5" marker-end="url(#tip)"{dashes}/>'


def _edge_as_text(edge: "Edge") -> str:
    return f"{edge.source.strip('_')} {'- ->' if edge.conditional else '--->'} {edge.target.strip('_')}"


@dataclass(frozen=True, repr=False)
class Drawing:
    """Jupyter shows the picture. Where it cannot, as in a notebook that it does not trust, the edges are listed."""

    svg: str
    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_svg_(self) -> str:
        return self.svg


def draw(graph: "Graph") -> Drawing:
    """The nodes of `agent.graph.get_graph()` in a row. A dashed edge is one that its node chooses."""
    places = {name: place for place, name in enumerate(graph.nodes)}
    spans = [places[edge.target] - places[edge.source] for edge in graph.edges]
    above, below = (_HALF_HEIGHT + 6 + _RISE * 3 // 4 * max(reach, 2) for reach in (max(spans), -min(spans)))
    width, height = (len(places) - 1) * _PITCH + 2 * _HALF_WIDTH + 4, above + below
    parts = [*(_edge(edge, places) for edge in graph.edges), *(_node(name, place) for name, place in places.items())]
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" '
        f'font-size="14" viewBox="{-_HALF_WIDTH - 2} {-above} {width} {height}">{_ARROW}{"".join(parts)}</svg>'
    )
    return Drawing(svg, "\n".join(map(_edge_as_text, graph.edges)))
