"""Parse what a model wrote into tool calls or an answer.

What is unambiguous is taken, and nothing that was cut off is repaired. Anything else raises a `FormatError`, whose
message tells the model what was wrong. Start reading at `formats.py`:

    formats.py      the three entry points, which try the formats below in turn
    markup.py       strips a model's reasoning and its chat template's tokens
    markers.py      `Thought:`, `Action:`, `Final Answer:`
    remarks.py      `Say:`, the words beside a call
    calls.py        calls in JSON, or in any model's own markup
    elements.py     a call's arguments as XML-like elements
    literals.py     JSON as models write it
    arguments.py    a call's arguments, as the object that the tool takes
    coercion.py     an argument's value, as the type that the tool takes
"""

from kefu_graphs.strategies.parsing.arguments import bind_arguments
from kefu_graphs.strategies.parsing.formats import parse_content, parse_json_step, parse_react
from kefu_graphs.strategies.parsing.step import Call, FormatError, Parsed

__all__ = ["Call", "FormatError", "Parsed", "bind_arguments", "parse_content", "parse_json_step", "parse_react"]
