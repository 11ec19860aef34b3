"""What bounds a turn and a prompt: the `[limits]` table of kefu.toml."""

from pydantic import Field

from kefu_tools.contract.results import Record


class Limits(Record):
    message_chars: int = Field(default=2000, ge=1)
    steps: int = Field(default=8, ge=1, description="model calls in a turn")
    tool_calls: int = Field(default=16, ge=1)
    tokens: int = Field(default=60_000, ge=1, description="input and output, summed over a turn")
    turn_seconds: float = Field(default=300, gt=0)
    running_turns: int = Field(default=1000, ge=1, description="in one process, with those that wait for their thread")
    model_seconds: float = Field(default=60, gt=0, description="one request to a hosted model")
    model_retries: int = Field(default=2, ge=0)
    tool_seconds: float = Field(default=15, gt=0)
    read_retries: int = Field(default=1, ge=0)
    format_retries: int = Field(default=2, ge=0)
    observation_chars: int = Field(default=12_000, ge=200)
    window_turns: int = Field(default=6, ge=2, description="the most turns that a prompt holds")
    remembered_facts: int = Field(default=12, ge=1, description="orders and products kept from earlier turns")
