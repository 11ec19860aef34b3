"""What a GGUF file says about itself."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from kefu.models.embedded.files import fingerprint, write_text
from kefu_tools.contract.errors import ModelError
from kefu_tools.contract.results import Record

_DELIMITER = re.compile(r"<[|｜].+>|<\w+_of_\w+>|\[/?[A-Z_]+\]")


class Header(Record):
    """`control_tokens` are those that delimit turns, such as `<|im_end|>`."""

    title: str
    quantisation: str
    template: str
    bos_token: str = ""
    eos_token: str = ""
    control_tokens: tuple[str, ...] = ()


def check_file(path: Path) -> None:
    try:
        with path.open("rb") as file:
            magic = file.read(4)
    except OSError as error:
        raise ModelError(f"Cannot read the model file {path}: {error.strerror}.") from None
    if magic != b"GGUF":
        raise ModelError(f"{path} is not a GGUF model file.")


def _parse(path: Path) -> Header:
    import gguf

    fields = gguf.GGUFReader(path).fields

    def value(name: str, default: object = None) -> Any:
        return fields[name].contents() if name in fields else default

    tokens, kinds = value("tokenizer.ggml.tokens", []), value("tokenizer.ggml.token_type", [])
    bos, eos = value("tokenizer.ggml.bos_token_id"), value("tokenizer.ggml.eos_token_id")
    file_types = {kind.value: kind.name.partition("_")[2] for kind in gguf.LlamaFileType}
    return Header(
        title=value("general.name", path.stem),
        quantisation=file_types.get(value("general.file_type"), "unknown"),
        template=value("tokenizer.chat_template", ""),
        # Where llama.cpp adds the first token itself, the template must not add a second.
        bos_token="" if bos is None or value("tokenizer.ggml.add_bos_token", True) else tokens[bos],
        eos_token="" if eos is None else tokens[eos],
        control_tokens=tuple(
            token
            for token, kind in zip(tokens, kinds, strict=False)
            # Some files mark their delimiters as user-defined instead.
            if kind == gguf.TokenType.CONTROL or (kind == gguf.TokenType.USER_DEFINED and _DELIMITER.fullmatch(token))
        ),
    )


def read_header(path: Path, cache: Path) -> Header:
    """Parsing takes seconds, so the result is kept in the cache."""
    check_file(path)
    kept = cache / "headers" / f"{fingerprint(path)}.json"
    with suppress(OSError, ValidationError):
        return Header.model_validate_json(kept.read_bytes())
    try:
        header = _parse(path)
    except (ValueError, LookupError, OverflowError, MemoryError) as error:
        raise ModelError(f"The model file {path} is damaged or incomplete. Delete it and get it again.") from error
    if not header.template:
        raise ModelError(f"{path} has no chat template. Use an instruction-tuned model.")
    with suppress(OSError):
        write_text(kept, header.model_dump_json())
    return header
