"""A transformer's vectors for words: alone, and where they stand in a sentence.

Alone, "run" has one vector. In "she runs a shop" and "she runs a mile" it has two, and the first lies nearer to that of
"he ran the company". A `depth` is a share of the model's layers: the lower ones know a word and its neighbours, and the
higher ones what the sentence is about. Every vector is cached.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from asc.corpus.column import Rows
from asc.errors import AscError, extra
from asc.progress import counted, progress
from asc.semantics import hub
from asc.semantics.vector_cache import VectorCache
from asc.semantics.vectors import Matrix, Vectors

BATCH_LETTERS = 3_000  # A batch then takes a few tenths of a second, so work can be stopped soon.
MOST_PIECES = 512
# A web address or a row of dashes would fill the model's window by itself.
LONGEST_WORD = 30
BETWEEN_WORDS = "\t"

# A tokenizer cannot be used by two threads, and one batch keeps all cores busy anyway.
_RUNNING = threading.Lock()


class Encoder:
    """`model` is a name on the hub, or a folder. It is loaded when the first vector is not in the cache."""

    def __init__(self, model: str = hub.DEFAULT_MODEL) -> None:
        if not model.strip():
            raise AscError(f"Name a model after hf:, as in hf:{hub.DEFAULT_MODEL}.")
        self.model = model
        self._cache = VectorCache(model)

    def vectors(self, words: pl.Series) -> Vectors:
        """Return a vector for each of these distinct words or short phrases, as the model's makers compute it."""
        if words.is_empty():
            return Vectors.empty()
        if self.model == hub.DEFAULT_MODEL:
            _, last = self.middle_and_last(words)
            return Vectors(words, last)
        return Vectors(words, self._alone("own", words, self._own_pooling))

    def middle_and_last(self, words: pl.Series) -> tuple[Matrix, Matrix]:
        """Return each word's vector at the middle layer and at the last. A probe reads more from both than from one."""
        both = self._alone("middle and last", words, self._mean_pooling)
        half = both.shape[1] // 2
        return both[:, :half], both[:, half:]

    def in_context(self, passages: pl.Series, places: Rows, depth: float, only_cached: bool = False) -> Matrix:
        """Return the vector of the word at each of these `places`, counted from 0, in its passage: a list of forms.

        A passage is encoded once for all the words that are asked of it. With `only_cached` the model is not run, and
        a word that is not in the cache gets zeros. So does one beyond the model's window of 512 word pieces.
        """
        texts = passages.list.eval(pl.element().str.head(LONGEST_WORD)).list.join(BETWEEN_WORDS)
        keys = [f"{depth}\n{place}\n{text}" for place, text in zip(places.tolist(), texts, strict=True)]
        encode = partial(self._encode_passages, texts, places, depth)
        return self._cache.vectors(keys, None if only_cached else encode)

    def knows_context(self) -> bool:
        """Return whether `in_context` can be asked. A static model has no layers, and one vector for each word."""

        def find_out(rows: Rows) -> Iterator[tuple[Rows, Matrix]]:
            has_layers = hasattr(hub.sentence_model(self.model)[0], "auto_model")
            yield rows, np.full((1, 1), has_layers, np.float32)

        # The answer is cached like a vector, since finding it out means loading the model.
        return self.model == hub.DEFAULT_MODEL or bool(self._cache.vectors(["knows context"], find_out).any())

    def _alone(self, kind: str, words: pl.Series, pooling: Callable[[list[str]], Matrix]) -> Matrix:
        def encode(rows: Rows) -> Iterator[tuple[Rows, Matrix]]:
            new = words.gather(rows)
            for batch in _batches(new, "word"):
                with _RUNNING:
                    vectors = pooling(new.gather(batch).to_list())
                yield rows[batch], vectors

        return self._cache.vectors([f"{kind}\n{word}" for word in words], encode)

    def _own_pooling(self, texts: list[str]) -> Matrix:
        return hub.sentence_model(self.model).encode(texts, batch_size=len(texts), show_progress_bar=False)

    def _mean_pooling(self, texts: list[str]) -> Matrix:
        pieces = self._cut(texts)
        layers = self._layers(pieces, depth=1)
        both = np.concatenate([layers[len(layers) // 2], layers[-1]], axis=2)
        is_piece = pieces["attention_mask"].numpy()[:, :, None] > 0
        return both.mean(axis=1, where=is_piece)

    def _encode_passages(
        self, texts: pl.Series, places: Rows, depth: float, rows: Rows
    ) -> Iterator[tuple[Rows, Matrix]]:
        asked = pl.DataFrame({"text": texts.gather(rows), "row": rows}).group_by("text", maintain_order=True).all()
        for batch in _batches(asked["text"], "sentence"):
            own = asked[batch]
            with _RUNNING:
                pieces = self._cut(own["text"].str.split(BETWEEN_WORDS).to_list())
                layer = self._layers(pieces, depth)[-1]
            words = own.with_row_index("passage").explode("row")
            passage = words["passage"].to_numpy()
            own_rows = words["row"].to_numpy()
            word_of_piece = np.array([pieces.word_ids(number) for number in range(len(own))], float)
            is_own_piece = word_of_piece[passage] == places[own_rows, None]
            weights = is_own_piece / is_own_piece.sum(axis=1, keepdims=True).clip(1)
            yield own_rows, np.einsum("wp,wpd->wd", weights.astype(np.float32), layer[passage])

    def _cut(self, texts: Sequence[str] | Sequence[list[str]]) -> Any:
        """Return the word pieces of whole texts, or of lists of words."""
        return hub.tokenizer(self.model)(
            texts,
            is_split_into_words=isinstance(texts[0], list),
            padding=True,
            truncation=True,
            max_length=MOST_PIECES,
            return_tensors="pt",
        )

    def _layers(self, pieces: Any, depth: float) -> list[Matrix]:
        """Return the pieces' vectors before the first layer and after each."""
        network = hub.network(self.model, depth)
        with extra("torch", hub.EXTRA).inference_mode():
            output = network(**pieces, output_hidden_states=True)
        return [layer.float().numpy() for layer in output.hidden_states]


def _batches(texts: pl.Series, unit: str) -> Iterator[Rows]:
    """Yield the rows of texts of about one length, which need little padding, and show the progress."""
    lengths = texts.str.len_chars().to_numpy().astype(np.int64) + 1
    order = np.argsort(lengths, kind="stable")
    letters = np.cumsum(lengths[order])
    starts = np.flatnonzero(np.diff(letters // BATCH_LETTERS)) + 1
    batches = np.split(order, starts)
    with progress(f"Encoding {counted(len(texts), unit)}") as advance:
        for done, batch in enumerate(batches):
            advance(done / len(batches))
            yield batch
