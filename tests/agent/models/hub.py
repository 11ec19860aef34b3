"""A loopback model hub, and a checkpoint with random weights that is small enough for llama.cpp to run in a blink."""

import hashlib
import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
from gguf.vocab import bytes_to_unicode

CHATML = (
    "{% for m in messages %}{{ '<|im_start|>' + m.role + '\n' + m.content + '<|im_end|>\n' }}{% endfor %}"
    "{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}"
)
CONTROL = ["<|endoftext|>", "<|im_start|>", "<|im_end|>"]
WIDTH = 64


def _safetensors(shapes):
    header, data = {}, b""
    for name, shape in shapes.items():
        values = np.random.default_rng(len(data)).normal(0, 0.2, shape).astype(np.float32)
        raw = (values.view(np.uint32) >> 16).astype(np.uint16).tobytes()
        header[name] = {"dtype": "BF16", "shape": shape, "data_offsets": [len(data), len(data) + len(raw)]}
        data += raw
    written = json.dumps(header).encode()
    return len(written).to_bytes(8, "little") + written + data


def tiny_checkpoint(*, sharded=False):
    tokens = [*CONTROL, *bytes_to_unicode().values(), "ab"]
    matrices = [f"self_attn.{name}_proj" for name in "qkvo"] + [f"mlp.{name}_proj" for name in ("gate", "up", "down")]
    shapes = {"model.embed_tokens.weight": [len(tokens), WIDTH], "model.norm.weight": [WIDTH]}
    shapes |= {f"model.layers.0.{name}.weight": [WIDTH, WIDTH] for name in matrices}
    shapes |= {f"model.layers.0.{name}_layernorm.weight": [WIDTH] for name in ("input", "post_attention")}
    config = dict.fromkeys(["num_hidden_layers", "num_attention_heads", "num_key_value_heads", "bos_token_id"], 1)
    config |= {"hidden_size": WIDTH, "intermediate_size": WIDTH, "vocab_size": len(tokens), "eos_token_id": 2}
    config |= {"max_position_embeddings": 16384, "rope_theta": 10000, "rms_norm_eps": 1e-5}
    tokenizer = {
        "added_tokens": [{"id": at, "content": token} for at, token in enumerate(CONTROL)],
        "model": {"vocab": {token: at for at, token in enumerate(tokens)}, "merges": ["a b"]},
    }
    described = {"config": config, "tokenizer": tokenizer, "tokenizer_config": {"chat_template": CHATML}}
    files = {f"{name}.json": json.dumps(value).encode() for name, value in described.items()}
    if not sharded:
        return files | {"model.safetensors": _safetensors(shapes)}
    shards = {f"model-0000{n + 1}-of-00002.safetensors": _safetensors(dict([*shapes.items()][n::2])) for n in (0, 1)}
    return files | shards | {"chat_template.jinja": CHATML.encode()}


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append((self.command, self.path))
        repository, _, rest = self.path[1:].partition("/resolve/")
        body = self.server.repositories.get(repository, {}).get(rest.partition("/")[2])
        self.send_response(403 if body is None else 200)
        self.send_header("Content-Length", str(len(body or b"")))
        self.send_header("ETag", hashlib.sha256(body or b"").hexdigest())
        self.send_header("X-Repo-Commit", "0" * 40)
        self.end_headers()
        return body or b""

    def do_GET(self):
        body = self.do_HEAD()
        self.wfile.write(body[: len(body) // 2] if self.server.cut in self.path else body)

    def log_message(self, *_):
        pass


class Hub(ThreadingHTTPServer):
    """Serves `repositories`, a dict of dicts of bytes. The download of a file named `cut` breaks off halfway."""

    def __init__(self, repositories):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repositories, self.requests, self.cut = repositories, [], "nothing"
