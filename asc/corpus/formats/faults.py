"""Keeping count of the sentences that a run leaves out, and deciding when the file itself is at fault."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from asc.corpus.column import Mask
from asc.corpus.formats.fitness import parsing_advice
from asc.corpus.formats.signs import Signs
from asc.corpus.metadata import Metadata
from asc.corpus.shard import Shard
from asc.errors import CorpusError, command_advice, setting
from asc.progress import counted

FAULTY_SHARE = 0.05
FAULTY_AT_LEAST = 10
# So many sentences without one usable settle the matter before a large file has been read to its end.
HOPELESS_AFTER = 10_000
LISTED = 10
NO_HEADS = "HEAD is _"
FLAGS = {"sound", "head", "lemma"}


def sentence_faults(shard: Shard, needs: Collection[str]) -> pl.Series:
    """Return why each sentence is of no use to a job that needs these columns, or null."""
    if "head" not in needs:
        return shard.sentences["fault"]
    lacks_heads = pl.when(~pl.col("has_heads")).then(pl.lit(NO_HEADS))
    return shard.sentences.select(pl.col("fault").fill_null(lacks_heads)).to_series()


def fault_table(shard: Shard, metadata: Metadata, faults: pl.Series) -> pl.DataFrame:
    """Return one row for each sentence that is left out: file, line, sent_id, cause."""
    sentences = np.flatnonzero(faults.is_not_null().to_numpy())
    line = pl.when(pl.col("fault").is_null()).then("line").otherwise("fault_line")
    return pl.DataFrame(
        {
            "file": shard.files(sentences),
            "line": shard.sentences[sentences].select(line).to_series(),
            "sent_id": metadata.sent_ids(sentences) if len(sentences) else pl.Series([], dtype=pl.String),
            "cause": faults.gather(sentences),
        }
    )


@dataclass
class Tally:
    """For each file, its numbers of sentences, its first few faults in words, and the `signs` of its annotation.

    For a subcorpus, also which of its keys and values were `seen`.
    """

    counts: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    examples: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    signs: defaultdict[str, Signs] = field(default_factory=lambda: defaultdict(Signs))
    seen: set[tuple[str, str]] = field(default_factory=set)

    @classmethod
    def of(cls, shard: Shard, metadata: Metadata, faults: pl.Series, selected: Mask | None) -> "Tally":
        tally = cls()
        part_of_sentence = shard.part_of(shard.sentences["row"].to_numpy())
        every = np.ones(len(faults), bool)
        is_sound = shard.sentences["fault"].is_null().to_numpy()
        flags = {
            "sentences": every,
            "selected": every if selected is None else selected,
            "faulty": faults.is_not_null().to_numpy(),
            "sound": is_sound,
            "head": is_sound & shard.sentences["has_heads"].to_numpy(),
            "lemma": is_sound & shard.sentences["has_lemmas"].to_numpy(),
        }
        for name, flag in flags.items():
            counts = np.bincount(part_of_sentence[flag], minlength=len(shard.parts))
            for part, count in zip(shard.parts, counts.tolist(), strict=True):
                # A file that a subcorpus has nothing of is not an empty file.
                if count or not shard.partial:
                    tally.counts[part.file][name] += count
        if faults.null_count() < len(faults):
            rank_in_file = pl.int_range(pl.len()).over("file")
            listed = fault_table(shard, metadata, faults).filter(rank_in_file < LISTED)
            for file, line, sent_id, cause in listed.iter_rows():
                tally.examples[file].append(f"{file}, line {line} (sent_id {sent_id[:100]}): {cause}")
        return tally

    def add(self, other: "Tally", needs: Collection[str], strict: bool) -> None:
        """Take in the next shard's tally, and stop the run if it cannot succeed."""
        for file, signs in other.signs.items():
            self.signs[file].add(signs)
        self.seen |= other.seen
        for file, counts in other.counts.items():
            self.counts[file].update(counts)
            if file in other.examples:
                self.examples[file] = [*self.examples[file], *other.examples[file]][:LISTED]
            total = self.counts[file]
            has_usable = all(total[name] for name in {"sound", *needs} & FLAGS)
            if total["sentences"] > HOPELESS_AFTER and not has_usable:
                self._check_file(file, needs)
        if strict and self.examples:
            advice = f"Mend it, or run without {setting('strict')} to leave such sentences out."
            raise CorpusError(f"{self._listed()[0]}. {advice}")

    def check(self, needs: Collection[str]) -> None:
        """Raise an error if a file, or the corpus as a whole, is unfit for the job."""
        for file in self.counts:
            self._check_file(file, needs)
        in_subcorpus = (counts for counts in self.counts.values() if counts["selected"])
        _check_share("the corpus", sum(in_subcorpus, Counter()), self._listed())
        if not self._total()["sound"]:
            raise CorpusError("\n  ".join([f"The corpus has no sound sentence. {_columns_advice()}", *self._listed()]))

    @property
    def selected(self) -> int:
        return self._total()["selected"]

    def report(self) -> str:
        """Return what to tell the user, which is nothing if no sentence was left out."""
        total = self._total()
        if not total["faulty"]:
            return ""
        heading = f"Left out {total['faulty']:,} of {counted(total['sentences'], 'sentence')}:"
        lines = [heading, *self._listed()]
        if total["faulty"] > LISTED:
            lines.append(command_advice(f"`asc info` with {setting('faults', True)} lists them all."))
        return "\n  ".join(filter(None, lines))

    def _total(self) -> Counter[str]:
        return sum(self.counts.values(), Counter())

    def _listed(self) -> list[str]:
        return [example for examples in self.examples.values() for example in examples][:LISTED]

    def _check_file(self, file: str, needs: Collection[str]) -> None:
        counts = self.counts[file]
        if not counts["sentences"]:
            raise CorpusError(f"{file} is empty: it has no sentences.")
        # Leaving a file out of the subcorpus is one way to do without it.
        if not counts["selected"]:
            return
        for column in sorted(set(needs) & FLAGS):
            if counts["sound"] and not counts[column]:
                raise CorpusError(f"{column.upper()} is _ throughout {file}, but this job needs it. {parsing_advice()}")
        _check_share(file, counts, self.examples.get(file, []))


def _columns_advice() -> str:
    return f"Check its columns. CoNLL-U has ten, and a vertical file those that {setting('columns')} or the rules name."


def _check_share(name: str, counts: Counter[str], examples: list[str]) -> None:
    faulty = counts["faulty"]
    sentences = counts["sentences"]
    if faulty > FAULTY_AT_LEAST and faulty > FAULTY_SHARE * sentences:
        heading = f"{faulty:,} of the {sentences:,} sentences in {name} are faulty. {_columns_advice()}"
        raise CorpusError("\n  ".join([heading, *examples[:3]]))
