"""One `[mcp.NAME]` table of kefu.toml."""

from typing import Self

from pydantic import Field, SecretStr, model_validator

from kefu_tools.contract.results import Record


class McpServer(Record):
    url: str | None = Field(default=None, pattern=r"^https?://\S+$", description="of a Streamable HTTP server")
    headers: dict[str, SecretStr] = {}
    command: str | None = Field(default=None, description="starts a server that talks over standard input and output")
    args: tuple[str, ...] = ()
    env: dict[str, SecretStr] = {}
    tools: tuple[str, ...] | None = Field(default=None, description="the names of those to use; unset: all")

    @model_validator(mode="after")
    def _one_way_in(self) -> Self:
        if bool(self.url) == bool(self.command):
            raise ValueError("give either a url or a command")
        return self
