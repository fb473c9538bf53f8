"""The types of a corpus's nouns and names, and of the dependents that have them as their lemmas.

A lemma has one type in a corpus, however many senses it has. A table of types has a row for each noun and each name:

    is_name, filler   its key. A filler is a lemma in lower case
    lemma, count      its commonest spelling, and how many slots it fills
    type              one of the TYPES, or "name" for a name that is not clearly one of them
    confidence        the probability of the likeliest type
    is_person         null if that is in doubt, as it is for a group or an animal, which is "who" as well as "what"
    is_site           whether it is a thing that is also a place, as a restaurant is
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from asc.constructions.table.clause_table import ClauseTable
from asc.constructions.table.shard_clauses import ShardClauses
from asc.corpus.corpus import Corpus
from asc.corpus.engine.merging import RunningSum, Sums, summed
from asc.entries.fillers import FILLER, SUMMED_UP, count_fillers, merge_spellings
from asc.semantics.classes.nouns import ANIMATE, NAME, TYPES, has_senses, name_probabilities, type_probabilities
from asc.semantics.encoder import Encoder
from asc.semantics.resources import Resources
from asc.semantics.vectors import Matrix
from asc.slot_types.company import evidence
from asc.slot_types.determiner import find_determiner

KEY = ("is_name", "filler")
IS_NAME = pl.col("upos") == "PROPN"
IS_NOUN_OR_NAME = pl.col("upos").is_in(["NOUN", "PROPN"])
IS_PRONOUN = FILLER == SUMMED_UP["PRON"]
# A slot with its verb tells most. The rules' class, such as a time, and grammatical animacy hold for any verb.
CONTEXTS = (("predicate", "slot"), ("kind",), ("animate",))
# The company that a word keeps counts for this much beside the word itself.
COMPANY = 0.5
# A name has its type, and a word is a person, only with this probability.
LIKELY = 0.6
# Three nouns in four are inanimate, so a word of which the model knows nothing nearly reaches this.
SURELY_INANIMATE = 0.8
# A type that is less likely is wrong about half the time, so it does not count for a slot.
GUESS = 0.4
# A thing is a site if it is a place with this probability. "Hotel" has 0.15, and "car" 0.02.
ALSO_A_PLACE = 0.12
# Where nouns have grammatical animacy, as in Russian, a type that goes against it is this much less likely.
AGAINST_ANIMACY = 0.05
IS_BEING = np.isin(TYPES, ["person", "animal"])


class _Kept(NamedTuple):
    types: pl.DataFrame


def list_types(corpus: Corpus, resources: Resources) -> pl.DataFrame:
    """Return lemma, type, confidence, sure and count for every noun that fills a slot, the commonest first."""
    encoder = resources.needed_encoder("Types", default=True)
    types = corpus_types(ClauseTable(corpus), encoder, all_nouns=True)
    is_sure = pl.col("confidence") >= GUESS
    return types.remove("is_name").select("lemma", "type", "confidence", is_sure.alias("sure"), "count")


def available_types(table: ClauseTable, resources: Resources) -> pl.DataFrame | None:
    """Return the `corpus_types` for a job that can do without, or None if there is no model."""
    encoder = resources.default_encoder
    return corpus_types(table, encoder) if encoder else None


def corpus_types(table: ClauseTable, encoder: Encoder, all_nouns: bool = False) -> pl.DataFrame:
    """Return the table of types for the commonest `types.lemmas` nouns and names, and perhaps for `all_nouns` too.

    It draws on each word's company in the whole corpus. An index keeps it.
    """

    def count(shard: ShardClauses) -> pl.DataFrame:
        return _count_uses(shard.dependents, "predicate", "kind", "animate")

    def compute() -> _Kept:
        # These grow with the corpus, so they are summed up for some words at a time.
        uses = RunningSum(Sums("count"), together="filler")
        for own in table.map(count, "Counting nouns"):
            uses.add(own)
        most = table.rules.types.lemmas
        every = _commonest_first(pl.concat(map(_lemmas, uses.parts())))
        lemmas = every.head(most)
        if all_nouns:
            rare_nouns = every.slice(most).remove("is_name")
            lemmas = pl.concat([lemmas, rare_nouns])
        is_common = np.arange(len(lemmas)) < most
        is_noun = ~lemmas["is_name"].to_numpy()

        contexts = pl.concat(_contexts(part, lemmas) for part in uses.parts())
        contexts = contexts.with_columns(pl.col("context").rank("dense") - 1)
        alone = _probabilities(lemmas, encoder, table.corpus)
        company = evidence(contexts, alone, is_witness=is_common & is_noun)
        probabilities = _updated(alone, COMPANY * company)
        return _Kept(_decided(lemmas, probabilities))

    return table.corpus.cached("types", _Kept, compute, all_nouns).types


def own_types(dependents: pl.DataFrame, encoder: Encoder, corpus: Corpus) -> pl.DataFrame:
    """Return the table of types for some dependents alone, such as one verb's. Only a corpus's opening is read."""
    uses = _count_uses(dependents, "animate")
    lemmas = _commonest_first(_lemmas(uses))
    return _decided(lemmas, _probabilities(lemmas, encoder, corpus))


def with_types(dependents: pl.DataFrame, types: pl.DataFrame | None) -> pl.DataFrame:
    """Add `type` and `is_person` to rows that have relation, lemma, upos and animate, given a table of `types`.

    "She" is a person. "It" is none, but has no type. Both are null for "they", a verb, or a noun that the table lacks,
    and for every row if there is no table. A type that is only a GUESS is null too. One builds a restaurant as a thing,
    but eats at it as a place.
    """
    if types is None:
        return dependents.with_columns(type=pl.lit(None, pl.String), is_person=pl.lit(None, pl.Boolean))
    lemma = pl.when(IS_NOUN_OR_NAME).then("lemma")
    keys = dependents.select(is_name=IS_NAME, filler=lemma.str.to_lowercase())
    listed = keys.join(types, on=KEY, how="left", maintain_order="left")
    # Where a name shows animacy, as in Slavic languages, that tells more than its spelling does.
    is_marked_person = (IS_PRONOUN | IS_NAME) & pl.col("animate")
    is_place = (pl.col("relation") == "obl") & listed["is_site"]
    is_sure = listed["confidence"] >= GUESS
    own_type = pl.coalesce(
        pl.when(is_marked_person).then(pl.lit("person")),
        pl.when(is_place).then(pl.lit("place")),
        pl.when(is_sure).then(listed["type"]),
        pl.when(IS_NAME).then(pl.lit(NAME)),
    )
    goes_by_animacy = IS_PRONOUN | is_marked_person
    is_person = pl.when(goes_by_animacy).then("animate").otherwise(listed["is_person"])
    return dependents.with_columns(type=own_type, is_person=is_person)


def _count_uses(dependents: pl.DataFrame, *by: str) -> pl.DataFrame:
    """Count names as nouns are counted, each by itself, and adjuncts as well as arguments."""
    words = dependents.filter(IS_NOUN_OR_NAME)
    as_nouns = words.with_columns(is_name=IS_NAME, upos=pl.lit("NOUN"), slot="member")
    return count_fillers(as_nouns, "is_name", *by).with_columns(filler=pl.col("lemma").str.to_lowercase())


def _lemmas(uses: pl.DataFrame) -> pl.DataFrame:
    """Return the KEY, lemma, count, and the share of its uses that are marked as `animate`."""
    spellings = summed([uses.select("is_name", "lemma", "count")], "count")
    lemmas = merge_spellings(spellings, "is_name")
    count = pl.col("count")
    shares = uses.drop_nulls("animate").group_by(KEY).agg(animate=count.filter("animate").sum() / count.sum())
    return lemmas.join(shares, on=KEY, how="left")


def _commonest_first(lemmas: pl.DataFrame) -> pl.DataFrame:
    return lemmas.sort(-pl.col("count"), *KEY)


def _probabilities(lemmas: pl.DataFrame, encoder: Encoder, corpus: Corpus) -> Matrix:
    is_name = lemmas["is_name"].to_numpy()
    probabilities = np.zeros((len(lemmas), len(TYPES)), np.float32)
    nouns = lemmas.remove("is_name")
    determiner = None if has_senses(corpus.language) else find_determiner(corpus)
    of_nouns = type_probabilities(encoder, nouns["lemma"], corpus.language, determiner)
    of_nouns *= _fit_to_animacy(nouns)
    probabilities[~is_name] = of_nouns / of_nouns.sum(axis=1, keepdims=True)
    probabilities[is_name] = name_probabilities(encoder, lemmas["lemma"].filter(is_name))
    return probabilities


def _fit_to_animacy(nouns: pl.DataFrame) -> Matrix:
    """Return a weight for each noun and type. Russian "щечка" is tagged as inanimate, and so is no animal."""
    # A noun that is never marked has even weights.
    animate = nouns["animate"].fill_null(0.5).to_numpy()
    agreeing = np.where(IS_BEING, animate[:, None], 1 - animate[:, None])
    return agreeing.clip(AGAINST_ANIMACY).astype(np.float32)


def _contexts(uses: pl.DataFrame, lemmas: pl.DataFrame) -> pl.DataFrame:
    """Return word (a row of `lemmas`), context (a hash) and count."""
    words = lemmas.select(KEY).with_row_index("word")
    kind = pl.col("kind").replace(0, None)  # Classes count from 1.
    uses = uses.with_columns(kind).join(words, on=KEY)

    def of_each_kind() -> Iterator[pl.DataFrame]:
        for number, columns in enumerate(CONTEXTS):
            context = pl.struct(columns).hash(number)
            yield uses.drop_nulls(columns).group_by("word", context=context).agg(pl.col("count").sum())

    return pl.concat(of_each_kind())


def _updated(probabilities: Matrix, log_odds: Matrix) -> Matrix:
    """Return the probabilities after further evidence. A name keeps its chance of being none of the types."""
    odds = probabilities * np.exp(log_odds)
    otherwise = (1 - probabilities.sum(axis=1, keepdims=True)).clip(0)
    return odds / (odds.sum(axis=1, keepdims=True) + otherwise)


def _decided(lemmas: pl.DataFrame, probabilities: Matrix) -> pl.DataFrame:
    chance = pl.DataFrame(probabilities, TYPES, orient="row")
    likeliest = pl.Series(TYPES).gather(probabilities.argmax(axis=1))
    confidence = chance.max_horizontal().cast(pl.Float64).round(2)
    is_unclear_name = lemmas["is_name"] & (confidence < LIKELY)
    is_person = chance["person"] >= LIKELY
    is_inanimate = chance.drop(ANIMATE).sum_horizontal() >= SURELY_INANIMATE
    is_also_a_place = chance["place"] >= ALSO_A_PLACE
    return lemmas.drop("animate").with_columns(
        type=likeliest.set(is_unclear_name, NAME),
        confidence=confidence,
        is_person=pl.when(is_person | is_inanimate).then(is_person),
        is_site=(likeliest == "thing") & is_also_a_place,
    )
