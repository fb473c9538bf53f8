"""Models from the Hugging Face hub or a folder. Each is downloaded once, and loaded once in a process."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from asc.errors import ModelError, extra
from asc.memory import give_back
from asc.progress import log

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DEFAULT_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")
DEFAULT_SIZE = "480 MB"
EXTRA = "vectors"


def is_installed() -> bool:
    """Return whether the extra that runs models is there. Importing it would take seconds."""
    return find_spec("sentence_transformers") is not None


def fetch_default_model() -> None:
    """Download the default model, unless it is on disk. The hub is not asked whether there is a newer one."""
    client = extra("huggingface_hub", EXTRA)
    missing = [name for name in DEFAULT_FILES if not client.try_to_load_from_cache(DEFAULT_MODEL, name)]
    if not missing:
        return
    log.info("Downloading the model %s (%s). It is kept for later runs.", DEFAULT_MODEL, DEFAULT_SIZE)
    try:
        for name in missing:
            client.hf_hub_download(DEFAULT_MODEL, name)
    except (OSError, client.errors.HTTPError):
        raise ModelError(f"Cannot download the model {DEFAULT_MODEL}. Check your connection.") from None


@cache
def tokenizer(model: str) -> Any:
    # A word is cut into the same pieces at the start of a text as after a space.
    return _load(partial(_transformers().AutoTokenizer.from_pretrained, add_prefix_space=True), model)


@cache
def network(model: str, depth: float) -> Any:
    """Return the model's lower layers, which are this share of all. The others would only cost time."""
    library = _transformers()
    config = _load(library.AutoConfig.from_pretrained, model)
    config.num_hidden_layers = max(round(depth * config.num_hidden_layers), 1)
    return _load(partial(library.AutoModel.from_pretrained, config=config), model).eval()


@cache
def sentence_model(model: str) -> Any:
    """Return a model together with its own way of making one vector of a text."""
    _transformers()
    return _load(extra("sentence_transformers", EXTRA).SentenceTransformer, model)


def _transformers() -> Any:
    library = extra("transformers", EXTRA)
    library.logging.set_verbosity_error()  # It would list the layers that were left out.
    # This also ends the bars of downloads, which are wanted.
    library.logging.disable_progress_bar()
    extra("huggingface_hub.utils", EXTRA).enable_progress_bars()
    return library


def _load(loader: Callable[..., Any], model: str) -> Any:
    if model == DEFAULT_MODEL:
        fetch_default_model()
    with _explained(model):
        return loader(model, local_files_only=model == DEFAULT_MODEL)


@contextmanager
def _explained(model: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, RuntimeError) as cause:
        reason = str(cause).strip().partition("\n")[0]
        is_folder = Path(model).is_dir()
        advice = "That folder has no whole model." if is_folder else f"Check its name and your connection. {reason}"
        raise ModelError(f"Cannot load the model '{model}'. {advice}") from None


def unload_models() -> None:
    """A model is loaded again when it is next needed, which takes some seconds."""
    for loader in (tokenizer, network, sentence_model):
        loader.cache_clear()
    give_back()
