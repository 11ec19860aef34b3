"""Read what a model wrote: take what is unambiguous, repair nothing that was cut, and say what is wrong otherwise."""

from kefu_graphs.strategies.parsing.arguments import bind_arguments
from kefu_graphs.strategies.parsing.formats import parse_content, parse_json_step, parse_react
from kefu_graphs.strategies.parsing.step import Call, FormatError, Parsed

__all__ = ["Call", "FormatError", "Parsed", "bind_arguments", "parse_content", "parse_json_step", "parse_react"]
