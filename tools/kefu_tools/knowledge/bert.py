"""A BERT sentence encoder in numpy, over weights that are mapped from the file rather than loaded.

The `embeddings` setting takes any BERT model with safetensors weights, which ONNX Runtime cannot read, and the usual
export to ONNX needs PyTorch. fastembed also wants ONNX, and up to 0.10 cannot be installed beside tokenizers 1.0.
"""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
_TYPES = {"F32": "<f4", "F16": "<f2"}


def _map_weights(path: Path) -> dict[str, Floats]:
    # The safetensors package copies each tensor, and the vocabulary alone is 384 MB of which a query reads ten rows.
    raw = np.asarray(np.memmap(path, mode="r"))
    start = 8 + int.from_bytes(raw[:8].tobytes(), "little")
    weights = {}
    for name, entry in json.loads(raw[8:start].tobytes()).items():
        if entry.get("dtype") in _TYPES:
            first, last = entry["data_offsets"]
            tensor = raw[start + first : start + last].view(_TYPES[entry["dtype"]]).reshape(entry["shape"])
            weights[name.removeprefix("bert.")] = tensor if "embeddings" in name else np.require(tensor, "f4", "A")
    return weights


def _gelu(x: Floats) -> Floats:
    # The tanh form, since numpy has no erf.
    return np.asarray(0.5 * x * (1 + np.tanh(x * (0.7978846 + 0.0356774 * x * x))))


class Bert:
    """Reads a folder in the sentence-transformers layout."""

    def __init__(self, folder: Path) -> None:
        self._config = json.loads((folder / "config.json").read_bytes())
        if self._config.get("model_type") != "bert":
            raise ValueError(f"it is of type {self._config.get('model_type')}, and only BERT models can be run")
        pooling = folder / "1_Pooling" / "config.json"
        self._first_token = pooling.exists() and json.loads(pooling.read_bytes()).get("pooling_mode_cls_token")
        self._weights = _map_weights(folder / "model.safetensors")

    def encode(self, ids: NDArray[np.int64], mask: Floats) -> Floats:
        """One unit vector for each row of token ids. `mask` is 0 where a row is padded."""
        x = (
            self._weights["embeddings.word_embeddings.weight"][ids].astype(np.float32)
            + self._weights["embeddings.position_embeddings.weight"][: ids.shape[1]]
            + self._weights["embeddings.token_type_embeddings.weight"][0]
        )
        x = self._normalise(x, "embeddings")
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            x = self._add(x, self._attend(x, mask, f"{layer}.attention.self"), f"{layer}.attention.output")
            x = self._add(x, _gelu(self._linear(x, f"{layer}.intermediate.dense")), f"{layer}.output")
        pooled = x[:, 0] if self._first_token else (x * mask[:, :, None]).sum(axis=1)
        return np.asarray(pooled / np.linalg.norm(pooled, axis=1, keepdims=True))

    def _linear(self, x: Floats, name: str) -> Floats:
        flat = x.reshape(-1, x.shape[-1]) @ self._weights[f"{name}.weight"].T
        flat += self._weights[f"{name}.bias"]
        return flat.reshape(*x.shape[:-1], -1)

    def _normalise(self, x: Floats, name: str) -> Floats:
        x = x - x.mean(axis=-1, keepdims=True)
        x /= np.sqrt((x * x).mean(axis=-1, keepdims=True) + self._config["layer_norm_eps"])
        return np.asarray(x * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"])

    def _add(self, x: Floats, update: Floats, name: str) -> Floats:
        return self._normalise(x + self._linear(update, f"{name}.dense"), name)

    def _attend(self, x: Floats, mask: Floats, name: str) -> Floats:
        query, key, value = (
            self._linear(x, f"{name}.{part}")
            .reshape(*mask.shape, self._config["num_attention_heads"], -1)
            .swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(2, 3) * query.shape[-1] ** -0.5 + (mask[:, None, None, :] - 1) * 1e4
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        shares /= shares.sum(axis=-1, keepdims=True)
        return np.asarray((shares @ value).swapaxes(1, 2).reshape(x.shape))
