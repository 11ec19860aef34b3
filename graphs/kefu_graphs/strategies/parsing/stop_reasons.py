"""Tell from a provider's stop reason whether the output is whole."""

# Providers keep adding bad reasons, such as `refusal` and `repetition`, so only the good ones are listed.
_FINISHED = {"stop", "end_turn", "stop_sequence", "completed", "complete", "eos", "eos_token", "end", "normal"}
_CALLED_A_TOOL = {"tool_calls", "tool_call", "tool_use", "function_call"}
_NOT_GIVEN = {"", "null", "none"}


def is_complete(stop_reason: str) -> bool:
    return stop_reason.lower() in _FINISHED | _CALLED_A_TOOL | _NOT_GIVEN
