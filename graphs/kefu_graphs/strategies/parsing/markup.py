"""What chat templates leave in a reply's text when the server fails to parse it: reasoning, calls and end tokens."""

import json
import re

_THINKING = r"(?:seed:)?(?:think(?:ing)?|reasoning|thought|reflection|scratchpad)"
_THINK_OPEN = rf"<{_THINKING}>|◁think▷|\[THINK\]|(?:<\|start\|>assistant)?<\|channel\|>analysis<\|message\|>"
_THINK_CLOSE = rf"</{_THINKING}>|◁/think▷|\[/THINK\]"
_THINK = re.compile(rf"(?:{_THINK_OPEN}).*?(?:{_THINK_CLOSE}|<\|end\|>|\Z)", re.DOTALL | re.IGNORECASE)
# Some templates open the block in the prompt, so only its end is in the reply.
_OPENED_EARLIER = re.compile(rf"\A.*(?:{_THINK_CLOSE})", re.DOTALL | re.IGNORECASE)
_END = re.compile(
    r"<\|(?:im_end|eot_id|eom_id|endoftext|end_of_text|return|call|observation|user)\|>"
    r"|<｜end▁of▁sentence｜>|<end_of_turn>|</s>|<tool_response>"
)
_WRAPPING = re.compile(r"(?:<\|start\|>assistant)?<\|channel\|>final<\|message\|>|</?(?:final_)?answer>")

_MARKUP = re.compile(
    r"</?(?:\w+:)?(?:tool|function|invoke|parameter|arg_key)"
    r"|</?[|｜‖]|\[/?TOOL_(?:CALLS|REQUEST)\]|✿FUNCTION✿|```tool_(?:code|call)|\bto=functions\.",
    re.IGNORECASE,
)
# Gemma quotes a string with a token of its own.
_TOKEN_QUOTED = re.compile(r'(<\|"\|>|<escape>)(.*?)\1', re.DOTALL)
_ESCAPED_UNDERSCORE = re.compile(r"(?<=\w)\\_(?=\w)")


def visible(text: str) -> str:
    """The text without the model's private reasoning, up to where its turn ended."""
    text = _OPENED_EARLIER.sub("", _THINK.sub("", text))
    text = _WRAPPING.sub("", _END.split(text, maxsplit=1)[0]).strip()
    text = _TOKEN_QUOTED.sub(lambda quoted: json.dumps(quoted[2], ensure_ascii=False), text)
    return _ESCAPED_UNDERSCORE.sub("_", text)


def markup_start(text: str) -> int | None:
    """Markup that is never a reply, even where it names no known tool."""
    return found.start() if (found := _MARKUP.search(text)) else None
