"""The one object that holds what is known of word meanings: vectors, an encoder, a wordnet and semantic frames.

Making one costs nothing. Each resource is loaded when it is first needed, and kept, so the slots of a profile or the
searches of a workbench share it. The readers are imported as late, since their libraries are slow to start.
"""

import os
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from asc.caching import cached_property
from asc.corpus.corpus import Corpus
from asc.errors import AscError, ModelError, how_to_install, setting
from asc.files import StrPath
from asc.progress import log
from asc.semantics import hub
from asc.semantics.encoder import Encoder
from asc.semantics.vectors import Vectors, as_words

if TYPE_CHECKING:
    from asc.semantics.semantic_frames import SemanticFrames
    from asc.semantics.taxonomy import Taxonomy
    from asc.tables import TableSource

HUB = "hf:"
CORPUS = "corpus"


class Resources:
    """`vectors` is a file, `hf:MODEL` or `corpus`, `wordnet` is WN-LMF or SALDO, and `frames` is FrameNet or a table.

    By default the vectors are those that ASC_VECTORS names, or else the default model's, or without that the corpus's.
    There is no wordnet, and there are no frames. `sources` has those that were given, under these names.
    """

    def __init__(
        self, vectors: StrPath | None = None, wordnet: StrPath | None = None, frames: "TableSource | None" = None
    ) -> None:
        self._vectors_source = vectors or os.environ.get("ASC_VECTORS") or None
        if isinstance(self._vectors_source, str) and self._vectors_source.strip().lower() == CORPUS:
            self._vectors_source = CORPUS
        self._wordnet_source = wordnet or None
        self._frames_source = None if isinstance(frames, str) and not frames else frames
        sources = {"wordnet": self._wordnet_source, "frames": self._frames_source, "vectors": vectors or None}
        self.sources = {name: source for name, source in sources.items() if source is not None}

        self._learnt: dict[Corpus, Vectors] = {}
        self._read: Vectors | None = None
        self._asked = as_words([])
        self._lock = threading.Lock()  # The workbench's jobs share one object.

    @cached_property
    def taxonomy(self) -> "Taxonomy | None":
        """The wordnet's concepts, if there is a wordnet."""
        if self._wordnet_source is None:
            return None
        from asc.semantics.taxonomy_files import load_taxonomy

        return load_taxonomy(self._wordnet_source)

    @cached_property
    def semantic_frames(self) -> "SemanticFrames | None":
        """The frames that lemmas evoke, if there is a lexicon of them."""
        if self._frames_source is None:
            return None
        from asc.semantics.semantic_frames import load_semantic_frames

        return load_semantic_frames(self._frames_source)

    def load_lexicons(self) -> None:
        """Load the wordnet and the frames now, so that a slip in a file's name shows before any long work."""
        _ = self.taxonomy, self.semantic_frames

    @cached_property
    def default_encoder(self) -> Encoder | None:
        """The default model, to which the bundled probes were fitted, for a job that can do without it."""
        if self._vectors_source == CORPUS or not hub.is_installed():
            return None
        try:
            hub.fetch_default_model()
        except ModelError as error:
            log.warning("%s This run goes on without it.", error)
            return None
        return Encoder()

    @cached_property
    def encoder(self) -> Encoder | None:
        """The model that `vectors` come from, if they come from one."""
        if self._vectors_source is None:
            return self.default_encoder
        source = os.fspath(self._vectors_source)
        return Encoder(source.removeprefix(HUB)) if source.startswith(HUB) else None

    def needed_encoder(self, job: str, default: bool = False) -> Encoder:
        """Return the model that was named, or else the `default` one, for a job that cannot do without: "Senses"."""
        if self._vectors_source == CORPUS:
            raise ModelError(f"{job} need a language model, and the vectors '{CORPUS}' turn that off.")
        if not hub.is_installed():
            raise ModelError(f"{job} need the extra '{hub.EXTRA}'. {how_to_install(hub.EXTRA)}")
        named = None if default or self._vectors_source is None else self.encoder
        return named or Encoder()

    @property
    def expects_encoder(self) -> bool:
        """Whether `vectors` are meant to come from a model. Unlike `encoder`, this never waits for a download."""
        if self._vectors_source is None:
            return hub.is_installed()
        return os.fspath(self._vectors_source).startswith(HUB)

    @property
    def names_no_vectors(self) -> bool:
        """Whether the choice of vectors is left to asc."""
        return self._vectors_source is None

    @property
    def asks_for_corpus(self) -> bool:
        """Whether the corpus's vectors are the user's choice, and not just all that there is."""
        return self._vectors_source == CORPUS

    @property
    def has_outside_vectors(self) -> bool:
        """Whether `vectors` come from a file or a model, and not from the corpus."""
        return self._vectors_source not in (None, CORPUS) or self.encoder is not None

    def vectors(self, words: Iterable[str], corpus: Corpus | None = None) -> Vectors:
        """Return vectors that cover these words as far as they can: from the file or model, or else the corpus."""
        if self.has_outside_vectors:
            return self._outside_vectors(as_words(words))
        if corpus is None:
            raise AscError(f"There is no corpus to learn vectors from. Give {setting('vectors')} a file or hf:MODEL.")
        return self.corpus_vectors(corpus)

    def corpus_vectors(self, corpus: Corpus) -> Vectors:
        """Return the corpus's own vectors, whatever others there are. They know how a word behaves in the tree."""
        from asc.semantics.contexts import learn_vectors

        with self._lock:
            if corpus not in self._learnt:
                self._learnt[corpus] = learn_vectors(corpus)
            return self._learnt[corpus]

    def _outside_vectors(self, words: pl.Series) -> Vectors:
        """A file may hold millions of words. Only those asked for are kept, and only new ones send us back to it."""
        with self._lock:
            new = words.filter(~words.is_in(self._asked.implode())).unique().sort()
            if self._read is None:
                self._read = self._read_vectors(new)
            elif len(new):
                self._read = self._read.extended(self._read_vectors(new))
            self._asked = pl.concat([self._asked, new])
            return self._read

    def _read_vectors(self, words: pl.Series) -> Vectors:
        if self.encoder:
            return self.encoder.vectors(words)
        from asc.semantics.vector_files import read_vectors

        return read_vectors(Path(self._vectors_source or ""), words)
