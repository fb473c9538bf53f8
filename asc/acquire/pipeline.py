"""Turning passages into CoNLL-U sentences with Stanza.

A `Parser` only names its models, so it can travel to a Dask worker. Each process loads them once.
"""

import hashlib
import json
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from asc.acquire.stanza_models import PROCESSORS, cached_models, load_transformers, local_models
from asc.errors import ModelError, extra, first_line, setting
from asc.files import StrPath, cache_folder
from asc.progress import log

# The parser's memory grows with the square of a sentence's length. Only lists and tables get this long.
MAX_TOKENS = 300
# What Stanza puts in the place of a very long token.
PLACEHOLDER = "<UNK>"

# For each passage its sentences, each as a `# text` comment and word lines.
Parsed = list[list[str]]

# A pipeline is not safe to share between threads, and one batch keeps all cores busy.
_one_at_a_time = threading.Lock()


@dataclass(frozen=True)
class Parser:
    """Stanza's models for a language. `checksum` covers their content and Stanza's version."""

    lang: str
    package: str
    folder: Path
    checksum: str
    split_sentences: bool
    may_download: bool

    def __call__(self, texts: Sequence[str]) -> Parsed:
        with _one_at_a_time:
            pipeline = _load(self)
            try:
                documents = _tokenised(pipeline, texts)
                pipeline.bulk_process(documents, processors=PROCESSORS[1:])
            except (RuntimeError, MemoryError) as cause:
                raise ModelError(
                    f"Stanza failed on the batch that starts '{texts[0][:40]}': {first_line(cause)}. If memory ran "
                    f"out, lower {setting('batch_size')}, or set CUDA_VISIBLE_DEVICES to nothing to do without the GPU."
                ) from None
        return [[_as_conllu(sentence, document) for sentence in document.sentences] for document in documents]


def find_parser(lang: str, package: str, model_dir: StrPath | None, split_sentences: bool) -> Parser:
    """Return the parser in `model_dir`. Without that, take the one in the cache, and download what it lacks."""
    stanza = extra("stanza", "parse")
    lang = lang.strip().lower()
    package = package.strip().lower()
    if model_dir is None:
        folder = cache_folder().absolute() / "stanza" / stanza.__resources_version__
        lang, checksums = cached_models(folder, lang, package)
    else:
        folder = Path(model_dir).expanduser().absolute()
        lang, checksums = local_models(folder, lang, package)
    checksum = hashlib.sha256(json.dumps([stanza.__version__, checksums], sort_keys=True).encode()).hexdigest()
    return Parser(lang, package, folder, checksum, split_sentences, may_download=model_dir is None)


@lru_cache(maxsize=1)
def _load(parser: Parser) -> Any:
    stanza = extra("stanza", "parse")
    try:
        transformers = load_transformers(parser.folder, parser.lang, parser.package, parser.may_download)
        # Stanza takes a GPU if PyTorch sees one.
        pipeline = stanza.Pipeline(
            parser.lang,
            dir=str(parser.folder),
            package=parser.package,
            processors=",".join(PROCESSORS),
            tokenize_no_ssplit=not parser.split_sentences,
            download_method=None,
            foundation_cache=transformers,
            logging_level="ERROR",
        )
    except ModelError:
        raise
    except ImportError as cause:
        raise ModelError(
            f"The package '{parser.package}' needs a library that is not installed: {first_line(cause)}. "
            "Install asc's extra 'parse' again, or that library with pip."
        ) from None
    except Exception as cause:  # A damaged or outdated model can fail anywhere in PyTorch or Stanza.
        raise ModelError(
            f"Stanza {stanza.__version__} cannot load the models in {parser.folder / parser.lang}: "
            f"{first_line(cause)}. They may be damaged, or made for another version."
        ) from None
    log.info("Parsing on the %s.", "CPU" if pipeline.device == "cpu" else "GPU")
    return pipeline


def _tokenised(pipeline: Any, texts: Sequence[str]) -> list[Any]:
    """Return a Stanza document for each text, with no sentence over MAX_TOKENS."""
    documents = pipeline.bulk_process(texts, processors="tokenize")
    return [_shortened(pipeline, document) for document in documents]


def _shortened(pipeline: Any, document: Any) -> Any:
    while cuts := _cuts(document):
        # To the tokeniser a blank line always ends a sentence.
        bounds = pairwise([0, *cuts, None])
        text = "\n\n".join(document.text[start:end] for start, end in bounds)
        (document,) = pipeline.bulk_process([text], processors="tokenize")
    return document


def _cuts(document: Any) -> list[int]:
    """Return the characters at which the sentences that are too long must be cut."""
    return [token.start_char for sentence in document.sentences for token in sentence.tokens[MAX_TOKENS::MAX_TOKENS]]


def _as_conllu(sentence: Any, document: Any) -> str:
    last = sentence.tokens[-1]
    # The end of a passage, and a cut in one, stand for a space.
    if last.spaces_after or sentence is document.sentences[-1]:
        last.spaces_after = " "
    for token in sentence.tokens:
        if token.text == PLACEHOLDER:
            token.text = document.text[token.start_char : token.end_char]
            token.words[0].text = token.text
            token.words[0].lemma = token.text
    # "c-o" is Stanza's format for word lines without comments and character offsets.
    return f"# text = {sentence.text}\n{sentence:c-o}\n\n"
