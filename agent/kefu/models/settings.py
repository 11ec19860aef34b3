"""The `[embedded]` table of kefu.toml."""

import os
from pathlib import Path

from pydantic import Field

from kefu_tools.contract.results import Record


class EmbeddedSettings(Record):
    threads: int | None = Field(default=None, ge=1, description="unset: the cores that this process may use")
    context: int = Field(default=8192, ge=512, description="tokens of prompt and output together")
    cache: Path | None = Field(default=None, description="converted models and prompt prefixes")
    prefix_cache_mb: int = Field(default=2000, ge=0, description="disk space for prompt prefixes; 0 keeps none")

    @property
    def cache_folder(self) -> Path:
        return (self.cache or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "kefu")).expanduser().absolute()
