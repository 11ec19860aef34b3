"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

if TYPE_CHECKING:
    from kefu.home import Home

HomeOption = Annotated[Path | None, Option("--home", help="The folder of the shop's data. Default: KEFU_HOME.")]
ModelOption = Annotated[str | None, Option("--model", help="A hosted model's name, or a GGUF file.")]
StrategyOption = Annotated[
    str | None, Option("--strategy", help="tools, react, react-json, plan, rewoo, router or auto.")
]
ThreadOption = Annotated[str | None, Option("--thread", help="The conversation to go on with.")]
CustomerOption = Annotated[str | None, Option("--customer", help="Who is asking. In the demo shop: c1001.")]
JsonOption = Annotated[bool, Option("--json", help="Print JSON.")]


def open_home(folder: Path | None) -> "Home":
    from kefu.home import Home
    from kefu.settings import load_settings

    return Home(load_settings(home=folder))
