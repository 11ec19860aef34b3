"""Strip what chat templates leave in a reply's text when the server fails to parse it: reasoning and tokens."""

import json
import re

# Reasoning.
_TAG_NAME = r"(?:seed:)?(?:think(?:ing)?|reasoning|thought|reflection|scratchpad)"
_CHANNEL = r"(?:<\|start\|>assistant)?<\|channel\|>"  # gpt-oss writes to an `analysis` and a `final` channel.
# Gemma's reasoning is between `<|channel>thought` and `<channel|>`.
_REASONING_START = rf"<{_TAG_NAME}>|◁think▷|\[THINK\]|{_CHANNEL}analysis<\|message\|>|<\|channel>thought"
_REASONING_END = rf"</{_TAG_NAME}>|◁/think▷|\[/THINK\]|<channel\|>"
_REASONING_END_TAG = re.compile(_REASONING_END, re.IGNORECASE)
_REASONING = re.compile(rf"(?:{_REASONING_START}).*?(?:{_REASONING_END}|<\|end\|>|\Z)", re.DOTALL | re.IGNORECASE)
# Some templates open the block in the prompt, so only its end is in the reply.
_REASONING_OPENED_IN_PROMPT = re.compile(rf"\A.*(?:{_REASONING_END})", re.DOTALL | re.IGNORECASE)
# A server that strips special tokens leaves only the channel's name, and nothing where the reasoning ends.
_UNTAGGED_REASONING = re.compile(
    r"thought\b"  # in lower case, as no sentence starts
    r"|analysis(?=[A-Z])"  # run into the first word
    r"|(?i:thought|think|thinking|reasoning)[ \t\r]*\n"  # on a line of its own
)

_END_OF_TURN = re.compile(
    r"<\|(?:im_end|eot_id|eom_id|endoftext|end_of_text|return|call|observation|user)\|>"
    r"|<｜end▁of▁sentence｜>|<end_of_turn>|</s>"
    r"|<tool_response>"  # The model has gone on to invent the tool's result.
)
_ANSWER_WRAPPER = re.compile(rf"{_CHANNEL}final<\|message\|>|</?(?:final_)?answer>")
# Gemma quotes a string with a token of its own.
_QUOTED_BY_TOKEN = re.compile(r'(?P<token><\|"\|>|<escape>)(?P<text>.*?)(?P=token)', re.DOTALL)
_MARKDOWN_ESCAPED_UNDERSCORE = re.compile(r"(?<=\w)\\_(?=\w)")

_CALL_MARKUP = re.compile(
    r"</?(?:\w+:)?(?:tool|function|invoke|parameter|arg_key)"  # <tool_call>, <function=…>, <invoke name=…>
    r"|</?[|｜‖]"  # any special token, such as <|python_tag|>
    r"|\[/?TOOL_(?:CALLS|REQUEST)\]|✿FUNCTION✿|```tool_(?:code|call)|\bto=functions\.",
    re.IGNORECASE,
)


def visible(text: str) -> str:
    """The text without the model's private reasoning, up to where its turn ended."""
    text = _REASONING.sub("", text)
    text = _REASONING_OPENED_IN_PROMPT.sub("", text)
    text = _END_OF_TURN.split(text, maxsplit=1)[0]
    text = _ANSWER_WRAPPER.sub("", text).strip()
    text = _QUOTED_BY_TOKEN.sub(lambda quoted: json.dumps(quoted["text"], ensure_ascii=False), text)
    return _MARKDOWN_ESCAPED_UNDERSCORE.sub("_", text)


def starts_with_untagged_reasoning(text: str) -> bool:
    """Whether a text opens with reasoning that `visible` cannot remove, since nothing shows where it ends."""
    return bool(_UNTAGGED_REASONING.match(text))


def reasoning_end(text: str) -> int:
    """Where the model's tagged reasoning ends, or 0 if the text has none."""
    found = _REASONING_END_TAG.search(text)
    return found.end() if found else 0


def markup_start(text: str) -> int | None:
    """Where a tool call's markup starts, if there is any. Such text is never a reply, whichever tool it names."""
    found = _CALL_MARKUP.search(text)
    return found.start() if found else None
