"""The `[replies]` table."""

from typing import Literal

from langchain_core.language_models import BaseChatModel
from pydantic import BaseModel, ConfigDict, Field, InstanceOf

ReplyMode = Literal["composed", "reviewed", "checked"]


class ReplySettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    mode: ReplyMode | None = Field(default=None, description="unset: whichever suits the model")
    reviewer: str | InstanceOf[BaseChatModel] | None = Field(default=None, description="unset: the agent's own model")
