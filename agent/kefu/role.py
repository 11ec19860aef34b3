"""The role text: what the model is told of its job."""

from pathlib import Path

from kefu_graphs.toolset import Toolset
from kefu_tools.language import Phrasebook
from kefu_tools.shop.settings import ShopSettings
from kefu_tools.subjects import SUBJECTS

_say = Phrasebook(Path(__file__).parent / "wording")


def role_text(shop: ShopSettings, tools: Toolset, *, prompt: str | None = None, brief: bool = False) -> str:
    """kefu's text, or the user's `prompt`, and then the shop's instructions. `brief` is for a small model."""
    parts = _default_role(shop, tools, brief) if prompt is None else [prompt]
    if shop.instructions:
        parts.append(_say("en", "role.instructions", instructions=shop.instructions.strip()))
    return "\n".join(parts)


def _default_role(shop: ShopSettings, tools: Toolset, brief: bool) -> list[str]:
    parts = [_say("en", "role.brief" if brief else "role.who", shop=shop.name, tone=shop.tone)]
    if not tools.names:
        return parts
    if not brief:
        parts.append(_say("en", "role.rules"))
    lacking = [action for subject in SUBJECTS for tool, action in subject.actions.items() if not tools.get(tool)]
    return [*parts, _say("en", "role.cannot", things="; ".join([*lacking, *_say.entry("en", "role.never")]))]
