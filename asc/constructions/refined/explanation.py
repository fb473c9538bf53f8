"""Why each of a verb's slots was kept or dropped, in words."""

import re
from collections import defaultdict
from functools import partial
from typing import Any, NamedTuple

import polars as pl

from asc.caching import cached_property
from asc.constructions.arguments import attraction
from asc.constructions.arguments.evidence import SlotEvidence, slot_evidence
from asc.constructions.arguments.features import meanings
from asc.constructions.arguments.model import slot_biases
from asc.constructions.extraction import check_threshold, chosen_frames
from asc.constructions.notation import NO_SUBJECT
from asc.constructions.refined.choosing import Chooser
from asc.constructions.table.clause_table import ClauseTable
from asc.defaults import THRESHOLD
from asc.parts_of_speech import pos_name, unit_of
from asc.progress import counted
from asc.rules import DEFAULT, Rules, load_rules

Row = dict[str, Any]

REASONS = 2
NOTABLE = 0.25  # In log odds.
ABOUT_THE_SLOT = {"slot_near", "slot_fronted", "has_adposition", "has_fixed_adposition", "marker_length"}
MARKED = "the treebank's subtypes or the rules mark it as {an argument|an adjunct}"
BIAS = "this slot is {often|seldom} an argument in the language"
UNSEEN: Row = {"dependents": 0, "fillers": "", "never": False}


class Explanation(NamedTuple):
    slot: str
    dependents: int
    arguments: int
    decision: str
    reason: str
    fillers: str


def explain(table: ClauseTable, verb: str, threshold: float = THRESHOLD) -> pl.DataFrame:
    """Return one row for each slot seen with a verb: slot, dependents, arguments, decision, reason, fillers."""
    check_threshold(threshold)
    (name,) = table.verbs_named([verb])
    return Explainer(table, threshold, None if table.corpus.is_indexed else name).explain(name)


class Explainer:
    """Explains any verb after one query over the table, which an index keeps. With `only`, it is for that verb."""

    def __init__(self, table: ClauseTable, threshold: float, only: str | None = None) -> None:
        check_threshold(threshold)
        self.table = table
        self.chooser = Chooser(table, threshold)
        self.general = {weights.relation: weights.features for weights in load_rules(DEFAULT).weights}
        if only is None:
            self.evidence = table.corpus.cached("slot-evidence", SlotEvidence, partial(slot_evidence, table))
        else:
            self.evidence = slot_evidence(table, chosen_frames(table, [only], 0).verbs()["verb"])

    @cached_property
    def verdicts(self) -> pl.DataFrame:
        return attraction.slot_verdicts(self.table.counts, self.table.rules)

    def explain(self, verb: str) -> pl.DataFrame:
        frames = chosen_frames(self.table, [verb], 0)
        constructions = self.chooser.choose(frames).constructions.filter(verb=verb)
        kept = set(constructions["slots"].explode())
        counts = _by_slot(self.chooser.slots, verb)
        seen = _by_slot(self.evidence.slots, verb)
        judged = _by_slot(self.evidence.judged, verb)
        if not self.table.rules.heads_are_verbs:
            verdicts = self.verdicts.filter(verb=pl.Series([verb]).hash().item())
            judged = {row["slot"]: row for row in verdicts.iter_rows(named=True) if row["slot"] in judged}
        slots = seen.keys() | counts.keys()
        if "nsubj" not in self.table.rules.slots:
            slots.discard(NO_SUBJECT.number)
        rows = []
        for slot in slots:
            rows.append(self._slot(slot, seen.get(slot, UNSEEN), counts.get(slot), judged.get(slot), slot in kept))
        for expression, clauses in frames.verbs().remove(verb=verb).rows():
            reason = f"One word form has taken over a slot, so these {clauses:,} clauses are a verb of their own."
            rows.append(Explanation(expression, clauses, clauses, "expression", reason, ""))
        table = pl.DataFrame(rows, Explanation._fields, orient="row")
        return table.sort(pl.col("decision") != "kept", -pl.col("dependents"), "slot")

    def _slot(self, slot: int, seen: Row, counts: Row | None, judged: Row | None, kept: bool) -> Explanation:
        arguments = counts["count"] if counts else 0
        if kept:
            decision = "kept"
        elif 2 * arguments < seen["dependents"]:
            decision = "adjunct"
        else:
            decision = "dropped"
        rules = self.table.rules
        sentences = [_status(slot, seen, arguments, judged is not None, rules)]
        if counts:
            sentences.append(_frequency(counts, kept, self.chooser.threshold, rules.pos))
        if judged:
            sentences.append(self._reasons(judged) if rules.heads_are_verbs else _attraction(judged))
        choice = self.table.inventory.choices[slot]
        name = f"{choice} (a second one)" if choice.again else str(choice) or "(no subject)"
        return Explanation(name, seen["dependents"], arguments, decision, " ".join(sentences), seen["fillers"])

    def _reasons(self, judged: Row) -> str:
        """Return what most moved the model for and against, given a slot's row of the judged evidence."""
        rules = self.table.rules
        weights = next(one for one in rules.weights if one.relation == judged["weights"])
        general = self.general.get(weights.relation, {})
        wordings = meanings(rules)
        bias = slot_biases(weights).get(judged["slot"], 0)
        pulls: defaultdict[str, float] = defaultdict(float)
        pulls[_said(MARKED, judged["given"])] = judged["given"]
        pulls[_said(BIAS, bias)] = bias
        for feature, weight in weights.features.items():
            # Features overlap, so a weight can have an odd sign that only offsets another. It explains nothing.
            has_usual_sign = weight * general.get(feature, weight) > 0
            if has_usual_sign and feature not in ABOUT_THE_SLOT:
                pulls[_said(wordings[feature], judged[feature])] += weight * judged[feature]
        return _strongest(pulls)


def _by_slot(table: pl.DataFrame, verb: str) -> dict[int, Row]:
    return {row["slot"]: row for row in table.filter(verb=verb).iter_rows(named=True)}


def _status(slot: int, seen: Row, arguments: int, is_judged: bool, rules: Rules) -> str:
    if slot == NO_SUBJECT.number and not rules.heads_are_verbs:
        return "An adjective has no subject as a bare attribute."
    if seen["never"] and not rules.heads_are_verbs:
        return "The rules say that this is never an argument."
    if slot == NO_SUBJECT.number:
        return "The verb has a dummy subject, or lacks one far more often than other verbs do."
    if seen["never"]:
        return "Negation, particles and plain adverbial clauses are never arguments."
    if is_judged:
        return f"An argument in {arguments:,} of its {counted(seen['dependents'], 'use')}."
    supplied = arguments - seen["dependents"]
    if supplied > 0:
        return f"Always an argument. Supplied in {counted(supplied, 'clause')} where it is understood."
    return "Always an argument."


def _frequency(counts: Row, kept: bool, threshold: float, pos: str) -> str:
    share = counts["count"] / counts["clauses"]
    parts = [f"That is {share:.1%} of the {pos_name(pos)}'s {unit_of(pos)}s"]
    if counts["frequent"]:
        if not kept:
            parts.append("but spread over frames that are each too rare")
    elif kept:
        parts.append("too few for a main construction, but enough for a rare one")
    elif share >= threshold:
        parts.append(f"but too few {unit_of(pos)}s to trust")
    else:
        parts.append(f"under the threshold of {threshold * 100:g}%")
    return ", ".join(parts) + "."


def _attraction(verdict: Row) -> str:
    """Return the rule that has decided a slot of an adjective or a noun, with the figures that it went by."""
    heading = "For an argument" if verdict["rule"] in attraction.GOVERNED else "For an adjunct"
    figures = f"{verdict['telling']:,} telling uses in {verdict['clauses']:,}, and {verdict['usual']:.1%} with others"
    return f"{heading}: {attraction.REASONS[verdict['rule']]} ({figures})."


def _said(meaning: str, value: float) -> str:
    """Choose between the wordings in `it {follows|precedes} the verb`."""
    return re.sub(r"\{(.*?)\|(.*?)\}", r"\1" if value > 0 else r"\2", meaning)


def _strongest(pulls: dict[str, float]) -> str:
    sentences = []
    for heading, sign in (("For an argument", 1), ("For an adjunct", -1)):
        notable = [meaning for meaning, pull in pulls.items() if sign * pull >= NOTABLE]
        notable.sort(key=lambda meaning: (-abs(pulls[meaning]), meaning))
        if notable:
            sentences.append(f"{heading}: {'; '.join(notable[:REASONS])}.")
    return " ".join(sentences) or "Nothing sets it apart from other dependents of its kind."
