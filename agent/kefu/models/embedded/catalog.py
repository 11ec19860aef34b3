"""The models that kefu knows by name, and how they get onto this machine."""

import logging
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from kefu.models.embedded.files import draft_in, publish, write_text
from kefu_tools.contract.errors import ModelError

log = logging.getLogger(__name__)
_CHECKPOINT = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")
_SHARDED = (
    "config.json",
    "tokenizer.json",
    "chat_template.jinja",
    *(f"model-0000{n}-of-00002.safetensors" for n in "12"),
)


@dataclass(frozen=True)
class Published:
    """A model on the Hugging Face hub: one GGUF file, or a checkpoint to convert.

    Attributes:
        files: The weights come last.
        or_else: The same model as a checkpoint, for a hub or a mirror that does not serve this file.
    """

    title: str
    quantisation: str
    gigabytes: float
    repository: str
    files: tuple[str, ...] = _CHECKPOINT
    or_else: "Published | None" = None

    @property
    def needs_converting(self) -> bool:
        return not self.files[-1].endswith(".gguf")


KNOWN = {
    "qwen3": Published("Qwen3-1.7B", "Q8_0", 1.8, "Qwen/Qwen3-1.7B-GGUF", ("Qwen3-1.7B-Q8_0.gguf",)),
    "smollm3": Published(
        "SmolLM3-3B",
        "Q4_K_M",
        1.9,
        "ggml-org/SmolLM3-3B-GGUF",
        ("SmolLM3-Q4_K_M.gguf",),
        or_else=Published("SmolLM3-3B", "Q4_0", 6.2, "HuggingFaceTB/SmolLM3-3B", _SHARDED),
    ),
    "smollm2": Published("SmolLM2-1.7B-Instruct", "Q4_0", 3.4, "HuggingFaceTB/SmolLM2-1.7B-Instruct"),
    "smollm2-135m": Published("SmolLM2-135M-Instruct", "Q4_0", 0.3, "HuggingFaceTB/SmolLM2-135M-Instruct"),
}
# Qwen3 is trained on Chinese, English and tool calls. SmolLM3 is the model on which the prompts were tuned.
DEFAULT, FALLBACK = KNOWN["qwen3"], KNOWN["smollm3"]


def _downloaded(model: Published, file: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(model.repository, file)
    return Path(found) if isinstance(found, str) else None


def _is_served(model: Published) -> bool:
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    try:
        get_hf_file_metadata(hf_hub_url(model.repository, model.files[-1]), timeout=10)
    except Exception as error:  # The hub's client raises its HTTP library's errors as well as its own.
        log.info("Cannot reach %s: %s", model.repository, error)
        return False
    return True


def _download(model: Published, file: str) -> Path:
    """The hub's client shows the progress bar, and keeps a file out of its cache until it is whole."""
    from huggingface_hub import hf_hub_download

    try:
        return _downloaded(model, file) or Path(hf_hub_download(model.repository, file))
    except Exception as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise ModelError(f"The download of {model.title} failed ({cause}). Run the command again.") from error


class Catalog:
    def __init__(self, cache: Path) -> None:
        self._folder = cache / "models"
        self._fell_back = self._folder / "fallback.txt"

    def default(self) -> Published:
        """The model that runs when none is named, as far as is known without the network."""
        return FALLBACK if self._fell_back.exists() and not self.find(DEFAULT) else DEFAULT

    def as_stored(self, model: Published) -> Published:
        """The form in which the model is on this machine, or else the one that is tried first."""
        return model.or_else if model.or_else and self.find(model.or_else) else model

    def find(self, model: Published) -> Path | None:
        model = self.as_stored(model)
        if not model.needs_converting:
            return _downloaded(model, model.files[-1])
        return self._converted(model) if self._converted(model).exists() else None

    def fetch(self, model: Published | None) -> Path:
        """The GGUF file of a model, or of the default one, downloaded and converted if need be."""
        if path := self.find(model or self.default()):
            return path
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self._folder / "fetch.lock"):
                return self._fetch(model) if model else self._fetch_default()
        except OSError as error:
            raise ModelError(f"Cannot write to {self._folder}: {error.strerror or error}.") from error

    def _converted(self, model: Published) -> Path:
        return self._folder / f"{model.title}-{model.quantisation}.gguf"

    def _fetch_default(self) -> Path:
        if self.default() is FALLBACK or self.find(DEFAULT) or _is_served(DEFAULT):
            return self._fetch(self.default())
        notice = f"The model hub did not serve {DEFAULT.title}, so kefu falls back to {FALLBACK.title}."
        log.warning(notice)
        path = self._fetch(FALLBACK)
        write_text(self._fell_back, f"{notice} Delete this file to try again.\n")
        return path

    def _fetch(self, model: Published) -> Path:
        if path := self.find(model):  # Another process got it while this one waited for the lock.
            return path
        if not all(_downloaded(model, file) for file in model.files):
            if not _is_served(model):
                if model.or_else:
                    return self._fetch(model.or_else)
                raise ModelError(
                    f"Cannot download {model.title} from the Hugging Face hub. Check the network, set HF_ENDPOINT "
                    "to a mirror, or set KEFU_MODEL to a GGUF file or a hosted model."
                )
            log.warning("Downloading %s (%s GB). This happens once.", model.title, model.gigabytes)
        source = {file: _download(model, file) for file in model.files}
        return self._convert(model, source) if model.needs_converting else source[model.files[-1]]

    def _convert(self, model: Published, source: dict[str, Path]) -> Path:
        from kefu.models.embedded.convert import convert

        for left_by_a_killed_process in self._folder.glob("*.part"):
            left_by_a_killed_process.unlink()
        log.warning("Converting %s to %s, in %s. This happens once.", model.title, model.quantisation, self._folder)
        with draft_in(self._folder) as draft:
            try:
                convert(source, draft, model.title)
            except (ValueError, KeyError) as error:
                folder = source["config.json"].parents[2]
                raise ModelError(f"Cannot convert {model.title} ({error}). Delete {folder} and try again.") from error
            publish(draft, self._converted(model))
        return self._converted(model)
