"""What chat templates leave in a reply's text when the server fails to parse it: reasoning, calls and end tokens."""

import re
from collections.abc import Iterator

from kefu_graphs.strategies.parsing.literals import closing, leading_values, unfence, unique
from kefu_graphs.strategies.parsing.step import Call, FormatError, named_call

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
    r"</?(?:\w+:)?(?:tool[_▁ ]?(?:calls?|use|code|result|response)|function(?:_?calls?)?|invoke|parameter|arg_key)\b"
    r"|</?[|｜]|\[/?TOOL_(?:CALLS|REQUEST)\]|✿FUNCTION✿|```tool_(?:code|call)|\bto=functions\.",
    re.IGNORECASE,
)
_DSML = re.compile(r"[|｜]+\s*DSML\s*[|｜]+\s*")
_NAME = r"([A-Za-z_][\w.-]*)"
_ATTRIBUTE = rf"""(?:=|\s+name\s*=\s*)["“']?{_NAME}["”']?[^<>]*>"""
# Qwen-Coder, Llama, Anthropic, MiniMax and DeepSeek's DSML name the tool in an attribute. GLM writes it bare.
_ELEMENT = re.compile(
    rf"<(?:\w+:)?(?:function|invoke){_ATTRIBUTE}|<tool_call>\s*{_NAME}\s*(?=<arg_key>|</tool_call>|\{{)"
)
_ELEMENT_END = re.compile(r"</(?:\w+:)?(?:function|invoke|tool_call)>")
_PARAMETER = re.compile(
    rf"<(?:\w+:)?parameter{_ATTRIBUTE}(.*?)</(?:\w+:)?parameter>"
    r"|<arg_key>(.*?)</arg_key>\s*<arg_value>(.*?)</arg_value>",
    re.DOTALL,
)
# The name, then its JSON: DeepSeek V3 and V3.1, Kimi, Mistral, gpt-oss and Qwen-Agent.
_NAME_THEN_JSON = re.compile(
    rf"(?:function<｜tool▁sep｜>{_NAME}\s*```(?:json)?|<｜tool▁call▁begin｜>{_NAME}<｜tool▁sep｜>"
    rf"|{_NAME}:\d+\s*<\|tool_call_argument_begin\|>|\[TOOL_CALLS\]{_NAME}(?:\[ARGS\])?"
    rf"|to={_NAME}[^{{]*?<\|message\|>|✿FUNCTION✿:\s*{_NAME}\s*✿ARGS✿:)\s*(?=\{{)"
)
_BLOCK = re.compile(
    r"(?:<(?:tool_?calls?|function_?calls?|tool_use|tool_code)>|<\|(?:python_tag|tool_call|tool_call_start)\|>"
    r"|\[TOOL_(?:CALLS|REQUEST)\]|```tool_(?:code|call))\s*(?=[\[{`\w])",
    re.IGNORECASE,
)
_NAME_KEYS = ("action", "name", "tool", "tool_name", "function")
_ARGUMENT_KEYS = ("action_input", "arguments", "parameters", "args", "input", "tool_input", "params")
_UNREADABLE = "The tool call is incomplete or malformed: make the call again, whole."


def visible(text: str) -> str:
    """The text without the model's private reasoning, up to where its turn ended."""
    text = _OPENED_EARLIER.sub("", _THINK.sub("", text))
    return _WRAPPING.sub("", _END.split(text, maxsplit=1)[0]).strip()


def markup_start(text: str) -> int | None:
    return found.start() if (found := _MARKUP.search(text)) else None


def marked_calls(text: str) -> list[Call]:
    """Every call in text that has markup. If one cannot be read, none is run."""
    text = _DSML.sub("", text)
    calls = list(_elements(text)) or list(_names_then_json(text)) or list(_blocks(text))
    if not calls:
        raise FormatError(_UNREADABLE)
    return calls


def json_calls(value: object) -> list[Call]:
    """The calls that a JSON value spells, in any provider's keys. Empty if it is some other JSON."""
    if isinstance(value, list):
        return [call for item in value for call in json_calls(item)]
    if not isinstance(value, dict):
        return []
    fields = {str(key).lower().replace(" ", "_"): item for key, item in value.items()}
    name_key = next((key for key in _NAME_KEYS if isinstance(fields.get(key), str)), None)
    if name_key is None:
        return json_calls([fields.get(key) for key in ("tool_calls", "tool_call", "function_call", *_NAME_KEYS)])
    inline = {key: item for key, item in fields.items() if key not in (name_key, "thought", "type", "id")}
    return [named_call(fields[name_key], next((fields[key] for key in _ARGUMENT_KEYS if key in fields), inline))]


def written_calls(text: str) -> list[Call]:
    """Calls written as code, `f(a=1)` or `[f(a=1), g()]`, at the start of the text."""
    calls = []
    while opened := re.match(rf"[\s\[,]*(?:print\()?{_NAME}\(", text):
        if (end := closing(text, opened.end() - 1)) is None:
            raise FormatError(_UNREADABLE)
        calls.append(named_call(opened[1], text[opened.end() : end - 1]))
        text = text[end:]
    return calls


def _elements(text: str) -> Iterator[Call]:
    for opened in _ELEMENT.finditer(text):
        name, rest = opened[1] or opened[2], text[opened.end() :].lstrip()
        if opened[0].endswith("/>"):
            yield named_call(name, None)
        elif rest.startswith("{"):
            yield named_call(name, leading_values(rest)[0])
        elif (end := _ELEMENT_END.search(rest)) and not _PARAMETER.sub("", rest[: end.start()]).strip():
            found = _PARAMETER.findall(rest[: end.start()])
            yield named_call(name, unique((a or c.strip(), (b or d).strip()) for a, b, c, d in found))
        else:
            raise FormatError(_UNREADABLE)


def _names_then_json(text: str) -> Iterator[Call]:
    for opened in _NAME_THEN_JSON.finditer(text):
        yield named_call(next(filter(None, opened.groups())), leading_values(text[opened.end() :])[0])


def _blocks(text: str) -> Iterator[Call]:
    for opened in _BLOCK.finditer(text):
        body = unfence(text[opened.end() :])
        if not (calls := written_calls(body) or json_calls(leading_values(body))):
            raise FormatError(_UNREADABLE)
        yield from calls
