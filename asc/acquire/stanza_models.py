"""Finding Stanza's models for a language in a folder, and downloading those that the cache lacks.

A folder has `resources.json`, which lists the models of all languages, and files such as `et/pos/NAME.pt`. The
transformer that a model is built on is not listed there. Only the model's own file names it.
"""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from asc.errors import ModelError, first_line, setting, suggestion
from asc.progress import log

# Stanza adds `mwt` for the languages that have multiword tokens.
PROCESSORS = ("tokenize", "pos", "lemma", "depparse")
WITH_TRANSFORMERS = ("pos", "depparse")

# A language's code, and the MD5 sum of each model file that the pipeline will load.
Found = tuple[str, dict[str, str]]


class NoParserError(ModelError):
    """Stanza lists no parser for a language or package, so no download can help."""


class Listing(NamedTuple):
    """The content of `resources.json`, a language's code in it, and the processor and name of each model needed."""

    resources: dict[str, Any]
    lang: str
    models: list[tuple[str, str]]


def cached_models(folder: Path, lang: str, package: str) -> Found:
    """Return the models in the cache, having downloaded those that are missing or damaged."""
    from stanza.resources import common

    try:
        return local_models(folder, lang, package, verify=True)
    except ModelError as cause:
        lack = cause
    try:
        with _downloading(folder, lang):
            common.download_resources_json(str(folder))
    except ModelError:
        if isinstance(lack, NoParserError):
            raise lack from None
        raise
    listing = _listing(folder, lang, package)
    log.info("Downloading Stanza's models for '%s' to %s", lang, folder)
    with _downloading(folder, lang):
        common.download_models(listing.models, listing.resources, listing.lang, str(folder))
    return local_models(folder, lang, package, verify=True)


def local_models(folder: Path, lang: str, package: str, verify: bool = False) -> Found:
    """Return the models in a folder. With `verify`, their sums must be those that Stanza lists."""
    resources, lang, models = _listing(folder, lang, package)
    checksums = {}
    for processor, name in models:
        path = folder / lang / processor / f"{name}.pt"
        try:
            with path.open("rb") as file:
                checksum = hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()
        except OSError as cause:
            raise ModelError(f"Cannot read the {processor} model {path}: {cause.strerror}.") from None
        listed = resources[lang].get(processor, {}).get(name, {})
        # Stanza leaves a download in place when its sum is wrong.
        if verify and checksum not in (listed.get("md5"), listed.get("alternate_md5")):
            raise ModelError(f"The download of {path} is damaged. Try again.")
        checksums[f"{processor}/{name}"] = checksum
    return lang, checksums


def load_transformers(folder: Path, lang: str, package: str, may_download: bool) -> Any:
    """Return the transformers that the models are built on, for `stanza.Pipeline` to take as its `foundation_cache`.

    A pipeline that may not download its models will not download these either.
    """
    import torch
    from stanza.models.common.foundation_cache import FoundationCache

    loaded = FoundationCache(local_files_only=not may_download)
    for processor, name in _listing(folder, lang, package).models:
        if processor not in WITH_TRANSFORMERS:
            continue
        saved = torch.load(folder / lang / processor / f"{name}.pt", "cpu", weights_only=True)
        transformer = saved["config"].get("bert_model")
        if not transformer or transformer in loaded.bert:
            continue
        log.info("Loading the transformer %s", transformer)
        _hide_progress_bars()
        try:
            if may_download:
                _load_or_download(loaded, transformer, folder)
            else:
                loaded.load_bert(transformer)
        except OSError as cause:
            advice = "Check the connection." if may_download else f"Fetch it first with: hf download {transformer}"
            raise ModelError(
                f"The package '{package}' needs the transformer '{transformer}', which cannot be loaded: "
                f"{first_line(cause)}. {advice}"
            ) from None
    return loaded


def _load_or_download(loaded: Any, transformer: str, folder: Path) -> None:
    """Ask the hub only for a transformer that has never been loaded, or has since gone from Hugging Face's cache.

    Without a network, asking takes most of a minute. An empty file records that a download was whole, since a
    transformer that lacks its vocabulary can load without a complaint.
    """
    record = folder / "transformers" / quote(transformer, safe="")
    if record.exists():
        with suppress(OSError):
            loaded.load_bert(transformer, local_files_only=True)
            return
    loaded.load_bert(transformer)
    with suppress(OSError):
        record.parent.mkdir(exist_ok=True)
        record.touch()


def _hide_progress_bars() -> None:
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()  # type: ignore[no-untyped-call]


def _listing(folder: Path, lang: str, package: str) -> Listing:
    path = folder / "resources.json"
    try:
        resources = json.loads(path.read_bytes())
        if not isinstance(resources.get(lang), dict):
            problem = f"There are no models for the language '{lang}' in {folder}.{suggestion(lang, resources)}"
            raise _no_parser(problem, resources)
        lang = resources[lang].get("alias", lang)
        # Some languages are listed for their word vectors or named entities alone.
        if "depparse" not in resources[lang]:
            name = resources[lang].get("lang_name", lang)
            raise _no_parser(f"Stanza has no dependency parser for '{lang}' ({name}).", resources)
        return Listing(resources, lang, _needed(resources, lang, package))
    except OSError as cause:
        raise ModelError(f"Cannot read {path}: {cause.strerror}. Give a folder of Stanza's models.") from None
    except (ValueError, LookupError, TypeError, AttributeError):
        raise ModelError(f"{path} does not list the models for '{lang}' in the way that Stanza does.") from None


def _no_parser(problem: str, resources: dict[str, Any]) -> NoParserError:
    codes = sorted(code for code, entry in resources.items() if isinstance(entry, dict) and "depparse" in entry)
    return NoParserError(f"{problem} It lists parsers for: {', '.join(codes) or 'none'}.")


def _needed(resources: dict[str, Any], lang: str, package: str) -> list[tuple[str, str]]:
    """Return the processor and name of each model file, chosen as `stanza.Pipeline` chooses them."""
    from stanza.pipeline.core import filter_variants
    from stanza.resources import common

    packages = resources[lang].get("packages")
    if not packages:
        raise _no_parser(f"Stanza has no package of models for '{lang}'.", resources)
    with common.logging_level_context("ERROR", None):
        chosen = common.maintain_processor_list(resources, lang, None, dict.fromkeys(PROCESSORS, package))
    if lacking := [processor for processor in PROCESSORS if processor not in dict(chosen)]:
        raise NoParserError(
            f"The package '{package}' for '{lang}' has no model for: {', '.join(lacking)}. "
            f"The packages are: {', '.join(packages)}."
        )
    return common.flatten_processor_list(filter_variants(common.add_dependencies(resources, lang, chosen)))


@contextmanager
def _downloading(folder: Path, lang: str) -> Iterator[None]:
    """Let Stanza download in silence, one run at a time, and turn its failures into a message."""
    from filelock import FileLock
    from stanza.resources.common import logging_level_context

    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock"), _passing_through(folder / ".download"), logging_level_context("ERROR", None):
            yield
    except Exception as cause:  # Stanza downloads through two libraries, each with errors of its own.
        raise ModelError(
            f"Cannot download Stanza's models for '{lang}' to {folder}: {first_line(cause)}. "
            f"Check the connection and that folder, or give local models with {setting('model_dir')}."
        ) from None


@contextmanager
def _passing_through(scratch: Path) -> Iterator[None]:
    """Stanza downloads a model into Hugging Face's cache and copies it from there. Have that cache go afterwards."""
    from huggingface_hub import constants

    lasting = constants.HF_HUB_CACHE
    constants.HF_HUB_CACHE = str(scratch)
    try:
        yield
    finally:
        constants.HF_HUB_CACHE = lasting
        shutil.rmtree(scratch, ignore_errors=True)
