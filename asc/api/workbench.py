"""The browser workbench."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from asc.api.inputs import CorpusLike, opened
from asc.defaults import PORT
from asc.files import StrPath
from asc.samples import sample
from asc.semantics.resources import Resources
from asc.web import server


def serve(
    corpus: "CorpusLike | None" = None,
    *,
    rules: StrPath | None = None,
    lexicon: StrPath | None = None,
    compare: "CorpusLike | None" = None,
    editor: str | None = None,
    port: int = PORT,
    browser: bool = True,
    lists: Mapping[str, StrPath | Iterable[str]] | None = None,
    vectors: StrPath | None = None,
    wordnet: StrPath | None = None,
    frames: StrPath | None = None,
) -> None:
    """Run the workbench until it is interrupted. Without a corpus, it has the bundled sample.

    Changes are recorded under the name `editor`, unless a user gives another in their browser. `compare` is a second
    corpus for the Compare page.
    """
    own = opened(sample().corpus if corpus is None else corpus, rules)
    resources = Resources(vectors, wordnet, frames)
    server.serve(own, Path(lexicon) if lexicon else None, port, resources, lists or {}, browser, editor, compare)
