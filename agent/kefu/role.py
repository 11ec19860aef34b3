"""The role text: what the model is told of its job."""

from pathlib import Path

from kefu.home import Home
from kefu_graphs.strategies import Strategy
from kefu_graphs.toolset import Toolset
from kefu_tools.language import Phrasebook
from kefu_tools.subjects import SUBJECTS

_say = Phrasebook(Path(__file__).parent / "wording")


def role_text(home: Home, tools: Toolset, *, prompt: str | None = None, brief: bool = False) -> str:
    """kefu's text, or the user's `prompt`, and then the shop's instructions. `brief` is for a small model."""
    parts = _default_role(home, tools, brief) if prompt is None else [prompt]
    if instructions := home.settings.shop.instructions:
        parts.append(_say("en", "role.instructions", instructions=instructions.strip()))
    return "\n".join(parts)


def writing_instructions(strategy: Strategy, tools: Toolset) -> list[str]:
    """What a model that writes its own replies must know about requests and confirmations."""
    parts = [_say("en", "role.requests")] if tools.get("open_request") else []
    if any(map(tools.is_write, tools.names)):
        place = _say("en", "role.remark_on_a_line" if strategy.marks_remarks else "role.remark_as_text")
        parts += [_say("en", "role.remark", place=place), _say("en", "role.context")]
    return parts


def _default_role(home: Home, tools: Toolset, brief: bool) -> list[str]:
    parts = [_say("en", "role.brief" if brief else "role.who", shop=_which_shop(home), tone=home.settings.shop.tone)]
    if not tools.names:
        return parts
    if not brief:
        parts.append(_say("en", "role.rules"))
    lacking = [action for subject in SUBJECTS for tool, action in subject.actions.items() if not tools.get(tool)]
    return [*parts, _say("en", "role.cannot", things="; ".join([*lacking, *_say.entry("en", "role.never")]))]


def _which_shop(home: Home) -> str:
    if home.shop_name:
        return _say("en", "role.named_shop", name=home.shop_name)
    return _say("en", "role.unnamed_shop")
