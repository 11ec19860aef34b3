"""llama.cpp's server, running in this process on a loopback port that only this process has the key to."""

import atexit
import json
import logging
import math
import os
import secrets
import socket
import threading
from contextlib import closing, suppress
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from urllib.parse import urlsplit

from kefu.models.embedded.files import digest, draft_in, fingerprint
from kefu.models.embedded.prefixes import PrefixCache
from kefu.models.schemas import Json, encode
from kefu.models.settings import EmbeddedSettings
from kefu_graphs.runtime.deadline import off_the_clock
from kefu_tools.contract.errors import ModelError

# Beyond this, a small model waits for memory, not for cores.
_MOST_THREADS = 8
# A call can be abandoned only between batches. On a CPU, larger ones are no faster.
_BATCH_TOKENS = 64


@dataclass(frozen=True)
class Completion:
    """`cached_tokens` are the prompt's tokens that this call did not have to compute."""

    text: str
    cut_short: bool
    prompt_tokens: int
    cached_tokens: int
    output_tokens: int


def usable_cores() -> int:
    """llama.cpp's threads spin, so one more than a container's quota slows it many times over."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else (os.cpu_count() or 2) // 2
    with suppress(OSError, ValueError):
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        cores = min(cores, math.floor(int(quota) / int(period)))
    return max(1, min(cores, _MOST_THREADS))


def _why_llama_cpp_is_missing(error: Exception) -> str:
    if "libgomp" in str(error):  # Slim container images leave it out.
        return (
            "The embedded model needs the OpenMP library, libgomp, which this system lacks. "
            "Install it (apt-get install libgomp1, or dnf install libgomp), or use a hosted model."
        )
    return f"The embedded model needs llama.cpp, which cannot be loaded: {error}. Reinstall xllamacpp."


class Engine:
    """One loaded model. It holds the state of one prompt, and answers one call at a time."""

    def __init__(self, path: Path, settings: EmbeddedSettings) -> None:
        try:
            import xllamacpp
        except (ImportError, OSError) as error:
            raise ModelError(_why_llama_cpp_is_missing(error)) from None

        model = digest(fingerprint(path), xllamacpp.__version__)
        self._prefixes = PrefixCache(settings.cache_folder / "prefixes", model, settings.prefix_cache_mb * 10**6)
        self._lock = threading.Lock()
        self._held = ""
        key = secrets.token_hex()
        options = xllamacpp.CommonParams()
        options.model.path = str(path)
        options.n_ctx = settings.context
        options.n_parallel = 1
        options.n_batch = options.n_ubatch = _BATCH_TOKENS
        options.cpuparams.n_threads = options.cpuparams_batch.n_threads = settings.threads or usable_cores()
        options.api_keys = [key]
        options.slot_save_path = f"{self._prefixes.folder}{os.sep}"
        options.cache_ram_mib = 0
        # On a CPU it reads a prompt hardly faster, and writes more slowly after a long one.
        options.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
        options.verbosity = -1
        options.warmup = options.ui = options.fit_params = False
        try:
            self._server = xllamacpp.Server(options)
        except RuntimeError:
            raise ModelError(f"llama.cpp cannot load {path}: it is damaged, too new, or too big for memory.") from None
        # Over HTTP, unlike through the binding's methods, a call can be interrupted and a prefix saved.
        self._http = HTTPConnection(urlsplit(self._server.listening_address).netloc)
        self._headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
        self._closing = False

    def complete(self, prompt: str, prefix: str, options: Json) -> Completion:
        """`prefix` is the start of `prompt` that is the same for every customer."""
        with self._lock:
            held, self._held = self._held, ""
            computed = self._load_prefix(prefix) if self._prefixes.enabled and not held.startswith(prefix) else 0
            answer = self._post("/completion", {"prompt": prompt, **options})
            self._held = prompt
        return Completion(
            text=answer["content"],
            cut_short=answer["stop_type"] == "limit",
            prompt_tokens=answer["tokens_evaluated"],
            cached_tokens=max(0, answer["timings"]["cache_n"] - computed),
            output_tokens=answer["tokens_predicted"],
        )

    def close(self) -> None:
        """Hang up on a call in progress first: llama.cpp would wait for it for ever."""
        self._closing = True
        if connection := self._http.sock:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        with self._lock:
            del self._server

    def _load_prefix(self, prefix: str) -> int:
        """Restore the prefix, or compute it alone, so that its file holds nothing else. Returns the tokens computed."""
        if saved := self._prefixes.find(prefix):
            with suppress(ModelError):
                self._post("/slots/0?action=restore", {"filename": saved.name})
                return 0
        logging.getLogger("kefu.models").warning("Reading the fixed part of the prompt, once. It can take minutes.")
        with off_the_clock():
            answer = self._post("/completion", {"prompt": prefix, "n_predict": 0})
        # A full disk costs the next process some time, and this one nothing.
        with suppress(ModelError, OSError), draft_in(self._prefixes.folder) as draft:
            written = self._post("/slots/0?action=save", {"filename": draft.name})["n_written"]
            if written == draft.stat().st_size:
                self._prefixes.keep(prefix, draft)
        return int(answer["timings"]["prompt_n"])

    def _post(self, path: str, body: Json) -> Json:
        try:
            with closing(self._http):
                self._http.connect()
                if self._closing:
                    raise ConnectionError("it is shutting down.")
                self._http.request("POST", path, encode(body), self._headers)
                answer: Json = json.load(self._http.getresponse())
        except (OSError, HTTPException, ValueError) as error:
            raise ModelError(f"The embedded model did not answer: {error}") from error
        match answer.get("error"):
            case None:
                return answer
            case {"n_prompt_tokens": needed, "n_ctx": context}:
                raise ModelError(
                    f"The prompt has {needed} tokens and the embedded model's context holds {context}. "
                    "Raise embedded.context or lower limits.window_turns."
                )
            case refusal:
                raise ModelError(f"The embedded model failed: {refusal['message']}")


_engines: dict[tuple[str, EmbeddedSettings], Engine] = {}
_starting = threading.Lock()


def shared_engine(path: Path, settings: EmbeddedSettings) -> Engine:
    """Every agent in a process shares one copy of a model."""
    key = (fingerprint(path), settings)
    with _starting:
        if key not in _engines:
            _engines[key] = Engine(path, settings)
            atexit.register(_engines[key].close)
        return _engines[key]
