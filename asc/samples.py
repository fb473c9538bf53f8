"""The small corpora that come with asc. Their sentences, trees and gold sets are model-labelled."""

from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from asc.defaults import SAMPLES
from asc.errors import AscError


class Sample(NamedTuple):
    corpus: Path
    gold: Path
    labels: Path


def sample(lang: str = "en") -> Sample:
    """Return the paths of a bundled corpus, its gold constructions and its argument labels."""
    if lang not in SAMPLES:
        raise AscError(f"There is no sample for '{lang}'. Use one of: {', '.join(SAMPLES)}.")
    folder = Path(str(files("asc_gold")))
    return Sample(*(folder / f"{lang}_sample.{ending}" for ending in ("conllu", "gold.tsv", "labels.tsv")))
