"""Write a SmolLM2 or SmolLM3 checkpoint as a Q4_0 GGUF file, with numpy alone."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray
from tqdm.auto import tqdm

_Quantisation = gguf.GGMLQuantizationType
# llama.cpp's name for the way that each architecture's tokenizer splits text.
_PRE_TOKENIZERS = {"llama": "smollm", "smollm3": "smaug-bpe"}


def _read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def _read_tensors(path: Path) -> dict[str, NDArray[np.uint16]]:
    """Map the file's bfloat16 tensors. The safetensors library cannot hand that type to numpy."""
    with path.open("rb") as file:
        length = int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(length))
    header.pop("__metadata__", None)
    if any(entry["dtype"] != "BF16" for entry in header.values()):
        raise ValueError("its weights are not bfloat16")
    data = np.memmap(path, dtype=np.uint8, mode="r", offset=8 + length)
    return {
        name: np.asarray(data[slice(*entry["data_offsets"])]).view(np.uint16).reshape(entry["shape"])
        for name, entry in header.items()
    }


def _add_architecture(writer: gguf.GGUFWriter, config: Mapping[str, Any]) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])


def _add_tokenizer(writer: gguf.GGUFWriter, tokenizer: Mapping[str, Any], architecture: str) -> None:
    added = {token["content"]: token for token in tokenizer["added_tokens"]}
    vocabulary = tokenizer["model"]["vocab"] | {text: token["id"] for text, token in added.items()}
    # A control token is left out of the output, so `<tool_call>` must not be one.
    kinds = {
        text: gguf.TokenType.CONTROL if token.get("special", True) else gguf.TokenType.USER_DEFINED
        for text, token in added.items()
    }
    tokens = sorted(vocabulary, key=vocabulary.__getitem__)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_PRE_TOKENIZERS[architecture])
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.get(token, gguf.TokenType.NORMAL) for token in tokens])
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )
    writer.add_add_bos_token(False)


def _widen(name: str, tensor: NDArray[np.uint16], config: Mapping[str, Any]) -> NDArray[np.float32]:
    """As float32, with the rows of q and k in the order that llama.cpp's rotary embedding expects."""
    for projection, heads in (("q_proj", "num_attention_heads"), ("k_proj", "num_key_value_heads")):
        if projection in name:
            tensor = tensor.reshape(config[heads], 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
    wide = tensor.astype(np.uint32)
    wide <<= 16
    return wide.view(np.float32)


def _quantisation(name: str, tensor: NDArray[np.uint16]) -> gguf.GGMLQuantizationType:
    if tensor.ndim == 1:
        return _Quantisation.F32
    # The embeddings are also the output layer, which loses the most at four bits.
    return _Quantisation.Q8_0 if "embed_tokens" in name else _Quantisation.Q4_0


def _chat_template(source: Mapping[str, Path]) -> str:
    if own_file := source.get("chat_template.jinja"):
        return own_file.read_text(encoding="utf-8")
    return str(_read_json(source["tokenizer_config.json"])["chat_template"])


def convert(source: Mapping[str, Path], target: Path, title: str) -> None:
    """`source` holds the checkpoint's files by name. One tensor is in memory at a time."""
    config = _read_json(source["config.json"])
    shards = [_read_tensors(path) for name, path in source.items() if name.endswith(".safetensors")]
    tensors = {name: tensor for shard in shards for name, tensor in shard.items()}
    architecture = config.get("model_type", "llama")
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    writer = gguf.GGUFWriter(target, architecture)
    writer.add_name(title)
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)
    writer.add_chat_template(_chat_template(source))
    _add_architecture(writer, config)
    _add_tokenizer(writer, _read_json(source["tokenizer.json"]), architecture)
    for name, tensor in tensors.items():
        kind = _quantisation(name, tensor)
        block, block_bytes = gguf.GGML_QUANT_SIZES[kind]
        renamed = names.get_name(name, try_suffixes=(".weight",)) or name
        writer.add_tensor_info(renamed, tensor.shape, np.dtype(np.float32), tensor.size // block * block_bytes, kind)
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for name, tensor in tqdm(tensors.items(), desc=f"Converting {title}", unit="tensor", disable=None):
            writer.write_tensor_data(gguf.quantize(_widen(name, tensor, config), _quantisation(name, tensor)))
    finally:
        writer.close()
