"""Checking the slots that labels, variants and weights name, such as `obl+gen+üle`.

A slot is a relation and then, as far as its rule asks for them, a case, an adposition and a verb form. Adpositions
are an open class, so one is doubted only if it looks like a slip.
"""

import re
from collections import Counter
from collections.abc import Iterator

from asc.rules.findings import Finding, Findings, Key, did_you_mean
from asc.rules.names import slips, ud_features
from asc.rules.schema import Rules, SlotRule
from asc.rules.tag_checks import check_relation, conditions

SLOT = re.compile(r"[a-z]+(\+[^\s+/,|=:.]+)*")


def check_slots(rules: Rules, inherited: Rules | None) -> Findings:
    """Yield what is wrong or doubtful in the slots that these rules name."""
    yield from _variants(rules)
    yield from _pools(rules)
    yield from _labelled_cases(rules)
    spelling = Spelling(rules, inherited)
    for key, slot in named_slots(rules):
        yield from _slot(key, slot, rules, spelling)


def named_slots(rules: Rules) -> Iterator[tuple[Key, str]]:
    """Yield each slot in labels, variants and weights with its key. `a/b` names two."""
    for at, group in enumerate(rules.arguments.variants):
        for slot in group:
            yield ("arguments", "variants", at), slot
    for pool in rules.labels.slots:
        for slot in pool.split("/"):
            yield ("labels", "slots", pool), slot
    for at, weights in enumerate(rules.weights):
        for pool in weights.slots:
            for slot in pool.split("/"):
                yield ("weights", at, "slots", pool), slot


class Spelling:
    """The cases, verb forms and adpositions that slots are known to have under some rules."""

    def __init__(self, rules: Rules, inherited: Rules | None) -> None:
        self.cases = {value.lower() for value in ud_features()["Case"]}
        self.verb_forms = {value.lower() for value in ud_features()["VerbForm"]}
        self.adpositions = _adpositions_in_conditions(rules)
        if inherited:
            for _, slot in named_slots(inherited):
                _, *parts = slot.split("+")
                self.adpositions |= set(parts) - self.cases - self.verb_forms
        # In Estonian `obl+ella` is a slip for a case. In Spanish `obl+por` is none, though `par` is a case.
        obliques = [slot for _, slot in named_slots(rules) if slot.startswith("obl+")]
        with_case = [slot for slot in obliques if slot.split("+")[1] in self.cases]
        self.marks_case = len(with_case) >= len(obliques) / 2

    def closed_parts(self, rule: SlotRule) -> set[str]:
        """Return the cases and verb forms that a slot can have under its rule."""
        parts = set()
        if rule.case:
            parts |= self.cases
        if rule.verb_form or rule.nonfinite:
            parts |= self.verb_forms
        return parts

    def meant_by(self, part: str, rule: SlotRule, in_place_of_case: bool) -> set[str]:
        """Return the known parts that an unknown adposition may be a slip for."""
        # Any word of two letters is near some other: "of" and "off", "de" and "del".
        if len(part) < 3:
            return set()
        near = slips(part, self.closed_parts(rule) | self.adpositions)
        # "too" and "wiht" have just the letters of "to" and "with".
        meant = {known for known in near if set(known) == set(part)}
        if in_place_of_case and self.marks_case:
            meant.update(slips(part, self.closed_parts(rule)))
        return meant


def _adpositions_in_conditions(rules: Rules) -> set[str]:
    lemmas: set[str] = set()
    for _, condition in conditions(rules):
        if "case" in condition.deprel:
            lemmas.update(lemma.lower() for lemma in condition.lemma)
    return lemmas


def _labelled_cases(rules: Rules) -> Findings:
    known = {value.lower() for value in ud_features()["Case"]}
    for case in rules.labels.cases:
        if not known.issuperset(case.split("_")):
            hint = did_you_mean(case.lower(), known)
            yield Finding(("labels", "cases", case), f"'{case}' is no case of UD's in lower case.{hint}")


def _variants(rules: Rules) -> Findings:
    """Variants come in groups of two or more, and a slot is in one group at most."""
    uses = Counter(slot for group in rules.arguments.variants for slot in group)
    for at, group in enumerate(rules.arguments.variants):
        key = ("arguments", "variants", at)
        if len(group) < 2:
            advice = 'Each group is a list inside the list: variants = [["obl+ill", "obl+add"]].'
            yield Finding(key, f"a group of variants needs two slots or more. {advice}", fatal=True)
        for slot in group:
            if uses[slot] > 1:
                yield Finding(key, f"'{slot}' is listed twice. Put all its variants in one group.", fatal=True)


def _pools(rules: Rules) -> Findings:
    """Variants are labelled and weighed under one name, which lists them in the order of their group."""
    pools = rules.arguments.pools
    for name in rules.labels.slots:
        slots = name.split("/")
        pool = pools.get(slots[0], name)
        if pool != name and set(pool.split("/")) == set(slots):
            text = f"these variants have another order. Did you mean: {pool}?"
            yield Finding(("labels", "slots", name), text)
    for at, weights in enumerate(rules.weights):
        for name in weights.slots:
            key = ("weights", at, "slots", name)
            first = name.partition("/")[0]
            pool = pools.get(first, first)
            relation = first.partition("+")[0]
            rule = rules.slots.get(relation)
            if pool != name:
                yield Finding(key, f"slots are weighed as arguments.variants groups them. Did you mean: {pool}?")
            elif rule and rule.weights != weights.relation:
                yield Finding(key, f"the weights for '{weights.relation}' do not judge this slot.")


def _slot(key: Key, slot: str, rules: Rules, spelling: Spelling) -> Findings:
    relation, *parts = slot.split("+")
    if not SLOT.fullmatch(slot) or slot != slot.lower():
        advice = "Write it in lower case, with no subtype or space, as in obl+gen or obl+out_of."
        yield Finding(key, f"'{slot}' is no slot. {advice}", fatal=True)
    elif relation not in rules.slots:
        yield from check_relation(key, relation, rules)
        yield Finding(key, f"'{relation}' is not among the [slots], so '{slot}' never occurs.")
    else:
        yield from _slot_parts(key, relation, parts, rules, spelling)


def _slot_parts(key: Key, relation: str, parts: list[str], rules: Rules, spelling: Spelling) -> Findings:
    rule = rules.slots[relation]
    # A preposition that is stranded names its oblique under any rule.
    has_adposition = bool(rule.adposition or rule.implied or rule.marker or rule.kinds) or relation == "obl"
    room = sum([rule.case, has_adposition, rule.verb_form or bool(rule.nonfinite)])
    if len(parts) > room:
        slot = "+".join([relation, *parts])
        advice = f"See case, adposition and verb_form in [slots.{relation}]."
        yield Finding(key, f"'{slot}' has more parts than this slot can get. {advice}")
        return
    closed = spelling.closed_parts(rule)
    for at, part in enumerate(parts):
        # A word with Case=Acc,Nom gives acc_nom.
        is_closed = closed.issuperset(part.split("_"))
        is_known_adposition = has_adposition and part in spelling.adpositions
        if is_closed or is_known_adposition:
            continue
        in_place_of_case = rule.case and at == 0
        must_be_case = in_place_of_case and len(parts) == room
        if must_be_case or not has_adposition:
            hint = did_you_mean(part, closed)
            yield Finding(key, f"'{part}' is no case or verb form of this slot.{hint}")
        elif meant := spelling.meant_by(part, rule, in_place_of_case):
            hint = did_you_mean(part, meant)
            yield Finding(key, f"'{part}' is read as an adposition.{hint}")
