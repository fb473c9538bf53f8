"""Scoring constructions against a gold set, over the gold's verbs.

A gold row with `/` alternatives is one item, found if any of its variants is. Each variant of a found row is
a prediction of its own. Slots are compared as each verb's set of slots, alternatives included.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import product
from typing import NamedTuple

import polars as pl

from asc.constructions.extraction import checked_tiers
from asc.constructions.matching import covers_choice, describes
from asc.constructions.notation import Choice, Construction, Slot
from asc.constructions.selection import as_known, pos_of_rows, rows_of_pos
from asc.defaults import TIERS
from asc.errors import TableError, setting, suggestion
from asc.evaluation.scores import ALL, warn_if_same, with_scores
from asc.progress import counted, first_few, log
from asc.rules import DEFAULT, load_rules
from asc.rules.method import Matching
from asc.rules.names import UD_RELATIONS
from asc.tables import TableSource, read_table, table_name

MISSES = dict.fromkeys(("verb", "gold", "nearest", "missing", "extra"), pl.String)


class Item(NamedTuple):
    """A row as it was typed, and each construction that its alternatives allow."""

    text: str
    variants: list[Construction]


class Score(NamedTuple):
    verb: str
    unit: str
    correct: int
    found: int
    recalled: int
    gold: int


class Comparison(NamedTuple):
    """`scores` has two rows, constructions and slots, for all verbs and then for each. `misses` has the rest."""

    scores: pl.DataFrame
    misses: pl.DataFrame


def read_constructions(source: TableSource, tiers: Collection[str] = TIERS, pos: str = "") -> dict[str, list[Item]]:
    """Return each verb's rows. Rows that say the same count once. Of a table with tiers, only these are read.

    Of one with parts of speech, only the rows of any `pos` that is given are.
    """
    items: defaultdict[str, dict[frozenset[Construction], Item]] = defaultdict(dict)
    table = read_table(source, ["verb", "construction"])
    table = rows_of_pos(table, pos) if pos else table
    if "tier" in table.columns:
        table = table.filter(pl.col("tier").str.to_lowercase().is_in([*tiers, ""]))
    for row, verb, text in table.select("row", "verb", "construction").rows():
        where = f"{table_name(source)}, row {row}: "
        construction = Construction.parse(text, where)
        _refuse_pools(construction, where)
        variants = construction.variants()
        items[verb.lower()].setdefault(frozenset(variants), Item(text, variants))
    return {verb: list(rows.values()) for verb, rows in sorted(items.items())}


def _refuse_pools(construction: Construction, where: str) -> None:
    """Only a corpus can say which forms a verb's `goal` has, and two tables are compared without one."""
    for choice in construction.choices:
        if choice.name:
            raise TableError(f"{where}'{choice.name}' cannot be scored. Write its forms, as in obl+in/obl+on/advmod.")


def compare(found: TableSource, gold: TableSource, tiers: Iterable[str] = ()) -> Comparison:
    """Score the found constructions, and give for each gold row that was missed the nearest one found.

    By default only the main tier is scored.
    """
    ours = read_constructions(found, checked_tiers(tiers) or TIERS[:1])
    theirs = read_constructions(gold, pos=_only_pos(found))
    ours |= {name: ours[known] for name, known in zip(theirs, as_known(theirs, ours), strict=True) if known in ours}
    optional = load_rules(DEFAULT).matching
    _check_gold(gold, ours, theirs)
    warn_if_same(found, gold)
    scores = []
    misses = []
    for verb, items in theirs.items():
        allowed = _variants(items)
        predicted = {_in_terms_of(allowed, variant, optional) for variant in _variants(ours.get(verb, []))}
        missed = [item for item in items if predicted.isdisjoint(item.variants)]
        recalled = len(items) - len(missed)
        scores.append(Score(verb, "constructions", len(allowed & predicted), len(predicted), recalled, len(items)))
        shared = len(_slots(predicted) & _slots(allowed))
        scores.append(Score(verb, "slots", shared, len(_slots(predicted)), shared, len(_slots(allowed))))
        misses += [(verb, item.text, *_nearest(item, predicted)) for item in missed]
    by_verb = pl.DataFrame(scores, Score._fields, orient="row")
    overall = by_verb.drop("verb").group_by("unit", maintain_order=True).sum()
    overall = overall.select(pl.lit(ALL).alias("verb"), pl.all())
    return Comparison(with_scores(pl.concat([overall, by_verb])), pl.DataFrame(misses, MISSES, orient="row"))


def _only_pos(found: TableSource) -> str:
    """The noun "work" of a gold set is not to be missed among the verbs that were found."""
    table = read_table(found, ["verb", "construction"])
    parts_of_speech = set(pos_of_rows(table, default=""))
    return parts_of_speech.pop() if len(parts_of_speech) == 1 else ""


def _check_gold(gold: TableSource, ours: dict[str, list[Item]], theirs: dict[str, list[Item]]) -> None:
    if not theirs:
        raise TableError(f"{table_name(gold)} has a header but no constructions.")
    known = UD_RELATIONS | _relations(ours)
    if unknown := sorted(_relations(theirs) - known):
        raise TableError(
            f"{table_name(gold)} has slots that are no UD relations: {', '.join(unknown)}."
            f"{suggestion(unknown[0], known)} Write a construction as: nsubj V obj obl+to"
        )
    if absent := [verb for verb in theirs if verb not in ours]:
        log.warning("Nothing was found for %s of the gold: %s", counted(len(absent), "verb"), first_few(absent, 20))
        log.warning("To extract rare verbs too, give the gold set as %s.", setting("verbs"))


def _in_terms_of(gold: set[Construction], found: Construction, optional: Matching) -> Construction:
    """Leave out the details that the gold does not give: against `ccomp`, `ccomp+that` and `ccomp+if` are one slot."""
    if found in gold:
        return found
    for variant in sorted(gold, key=str):
        if describes(variant, found, optional):
            return variant
    slots = sorted(_slots(gold), key=str)

    def general(choice: Choice) -> Choice:
        covering = (Choice.of(slot) for slot in slots if covers_choice(Choice.of(slot), choice, optional))
        return choice if set(choice.variants) <= set(slots) else next(covering, choice)

    return Construction.of(map(general, found.choices))


def _variants(items: Iterable[Item]) -> set[Construction]:
    return {variant for item in items for variant in item.variants}


def _slots(constructions: Iterable[Construction]) -> set[Slot]:
    return {slot for construction in constructions for slot in construction.slots}


def _relations(verbs: dict[str, list[Item]]) -> set[str]:
    return {slot.relation for items in verbs.values() for slot in _slots(_variants(items))}


def _nearest(item: Item, predicted: set[Construction]) -> tuple[str, str, str]:
    """Return the prediction that differs least from a gold row, with the slots that it lacks and adds."""
    options = []
    for wanted, found in product(item.variants, predicted or [Construction(())]):
        missing = Counter(wanted.slots) - Counter(found.slots)
        extra = Counter(found.slots) - Counter(wanted.slots)
        # Another slot of the same relation is nearer than none.
        exchanged = _by_relation(missing) & _by_relation(extra)
        distance = missing.total() + extra.total() - 1.5 * exchanged.total()
        text = str(found) if predicted else ""
        options.append((distance, missing.total(), text, _listed(missing), _listed(extra)))
    return min(options)[2:]


def _by_relation(slots: Counter[Slot]) -> Counter[str]:
    return Counter(slot.relation for slot in slots.elements())


def _listed(slots: Counter[Slot]) -> str:
    return " ".join(sorted(map(str, slots.elements())))
