"""Slots and constructions as dictionaries print them: `kellele/millele`, `give (sb) sth`, `be based on sth`."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from asc.constructions.notation import COMPLEMENT_CLAUSE, SUBJECT, Choice, Construction, Slot
from asc.rules import Rules

Label = Callable[[Choice], str]
# A case has one label, whichever of these its noun is.
OF_VERBS = ("nsubj", "obj", "iobj", "obl", "xcomp")
NOMINAL = (*OF_VERBS, "nmod")
CLAUSE_KINDS = ("wh", "quote")
# What a label can be narrowed to, in the order of the rules' `halves`.
SIDES = ("person", "thing", "place")


class Labeller:
    def __init__(self, rules: Rules) -> None:
        cases = rules.labels.cases
        self.known = {Choice.of(Slot(relation, case)): cases[case] for relation in OF_VERBS for case in cases}
        self.known |= {Choice.parse(slots): label for slots, label in rules.labels.slots.items()}
        self.known = _borrowed(self.known, rules) | self.known
        self.pools = rules.labels.classes
        self.with_adposition = rules.labels.adposition
        self.halves = rules.labels.halves

    def __call__(self, choice: Choice) -> str:
        """Return a choice's label. One that has none keeps its notation."""
        if choice.name:
            return self.pools.get(choice.name, choice.name)
        if choice in self.known:
            return self.known[choice]
        slot, *others = choice.variants
        return str(choice.required) if others else self._from_parts(slot)

    def narrowed(self, label: str, side: str | None) -> str:
        """Return "to sb", "to sth" or "to some place" for "to sb/sth", given one of the SIDES.

        A label stays if it has no halves, or `side` is None. Where the rules have no word for a place, it is a thing.
        """
        wholes = [whole for whole in self.halves if whole in label]
        if side is None or not wholes:
            return label
        whole = max(wholes, key=len)
        words = dict(zip(SIDES, self.halves[whole], strict=False))
        return label.replace(whole, words.get(side, words["thing"]))

    def _from_parts(self, slot: Slot) -> str:
        """`obl+to` gets "to" and the label of `obl`. A marked clause gets its marker: "et ...", "for doing"."""
        if slot.verb_form == "fin" and COMPLEMENT_CLAUSE in self.known:
            # To a reader, a finite clause is the same thing whether or not its subject is controlled.
            return self(Choice.of(Slot("ccomp", adposition=slot.adposition)))
        # A script that has no space before a particle has none inside it: 〜にとって.
        adposition = slot.adposition.replace("_", " " if " " in self.with_adposition else "")
        bare = self.known.get(Choice.of(replace(slot, adposition="")))
        is_clause = slot.relation in ("ccomp", "csubj", "acl")
        if is_clause and slot.adposition in CLAUSE_KINDS:
            # These are asc's own names, and no words of the language.
            kind = self.known.get(Choice.of(Slot("ccomp", adposition=slot.adposition)))
            if kind:
                return f"{kind.removesuffix(' ...')} {bare}" if slot.verb_form and bare else kind
        if is_clause and adposition and not slot.verb_form:
            return f"{adposition} ..."
        if bare and adposition and is_clause:
            return f"{adposition} {bare}"
        if bare and adposition:
            return self.with_adposition.format(adposition=adposition, label=bare)
        if slot.case and slot.relation in ("nsubj", "obj"):
            return self.known.get(Choice.of(replace(slot, relation="obl")), str(slot))
        if slot.case and slot.verb_form == "part":
            # A participle with a case is used as an adjective is: "pidama mida tõestatuks".
            return self.known.get(Choice.of(replace(slot, verb_form="")), str(slot))
        return str(slot)


def _borrowed(known: dict[Choice, str], rules: Rules) -> dict[Choice, str]:
    """A noun's `nmod` is like a verb's `obl`, so `nmod+dat` has the label of `obl+dat`."""
    borrowers = {rule.like: relation for relation, rule in rules.slots.items() if rule.like}
    labels = {}
    for choice, label in known.items():
        if choice.variants and all(slot.relation in borrowers for slot in choice.variants):
            labels[Choice.of(*(replace(slot, relation=borrowers[slot.relation]) for slot in choice.variants))] = label
    return labels


class WordOrder(NamedTuple):
    """Where a dictionary puts the verb among its labels. `reflexive` is the pronoun before a headword: "sich ".

    An adjective without a complement is `attributive`, "good + noun", or `predicative`, "be good". With a clause as
    its subject it is `impersonal`: "es posible que ...". The slots that are `preceding` stand before their headword:
    "mille suurune". Those `before_object` lead the complements: "jdm etw geben". A German noun has a `capital`.
    """

    clause_last: bool = False
    verb_last: bool = False
    reflexive: str = ""
    obliques_first: bool = False
    after_verb: tuple[str, ...] = ()
    preceding: tuple[Choice, ...] = ()
    before_object: tuple[Choice, ...] = ()
    attributive: str = ""
    predicative: str = ""
    impersonal: str = ""
    capital: bool = False

    @classmethod
    def of(cls, rules: Rules) -> "WordOrder":
        part = rules.verbs.parts.get("reflexive")
        reflexive = part.name.partition("{verb}")[0] if part else ""
        labels = rules.labels
        return cls(
            clause_last=labels.clause_last,
            verb_last=labels.verb_last,
            reflexive=reflexive,
            obliques_first=labels.obliques_first,
            after_verb=tuple(labels.after_verb),
            preceding=tuple(map(Choice.parse, labels.preceding)),
            before_object=tuple(map(Choice.parse, labels.before_object)),
            attributive=labels.attributive,
            predicative=labels.predicative,
            impersonal=labels.impersonal,
            capital=labels.capital,
        )

    def precedes_verb(self, choice: Choice) -> bool:
        """Chinese has "對 某人 說", but "畢業 於 某物"."""
        if choice.required in self.preceding:
            return True
        markers = [choice.name] if choice.name else [one.adposition for one in choice.variants if one.relation == "obl"]
        return self.obliques_first and any(marker and marker not in self.after_verb for marker in markers)

    def headword_in(self, pattern: Construction, headword: str) -> str:
        """Return a headword with what shows its use in a pattern: the "+ noun" of "good + noun"."""
        template = ""
        if not pattern.choices:
            template = self.attributive
        elif pattern.choices == (SUBJECT,):
            template = self.predicative
        elif pattern.subjects and all(_has(choice, "csubj") for choice in pattern.subjects):
            template = self.impersonal
        return (template or "{verb}").replace("{verb}", headword)


VERB_FIRST = WordOrder()


def construction_label(
    construction: Construction, verb: str, label: Label, fixed: str = "", order: WordOrder = VERB_FIRST
) -> str:
    """Return `viima keda/mida kuhu`. As in a dictionary, an ordinary subject goes without saying.

    Where a dummy has the subject's place, the subject follows: "there be sth", "it take sth to do". The `fixed`
    words of an expression follow any object: "give sb a call". With `clause_last`, a subject that is a clause follows
    too: "meeldima kellele et ...". With `verb_last` only such clauses follow, and a reflexive comes first:
    "sich über etw freuen", "jdm sagen dass ...".
    """
    dummies = [choice for choice in construction.subjects if is_dummy(choice)]
    subjects = [choice for choice in construction.subjects if choice not in dummies]
    if dummies:
        before = dummies
        late = subjects
    else:
        late = [choice for choice in subjects if order.clause_last and _has(choice, "csubj")]
        before = [choice for choice in subjects if choice not in (SUBJECT, *late)]
    complements = sorted(construction.complements, key=lambda choice: choice.required not in order.before_object)
    after = [*complements, *late]

    def shown(choice: Choice) -> str:
        text = label(choice)
        return f"({text})" if choice.optional and not text.startswith("(") else text

    if order.verb_last:
        clauses = [choice for choice in after if order.clause_last and _is_clause(choice)]
        phrases = [choice for choice in after if choice not in clauses]
        pronoun = order.reflexive if verb.startswith(order.reflexive) else ""
        rest = [pronoun.strip(), *map(shown, phrases), verb.removeprefix(pronoun), fixed, *map(shown, clauses)]
    else:
        before += filter(order.precedes_verb, after)
        after = [choice for choice in after if not order.precedes_verb(choice)]
        objects = [choice for choice in after[:1] if _is_object(choice)]
        rest = [verb, *map(shown, objects), fixed, *map(shown, after[len(objects) :])]
    # A clause's label may bring its comma: "on parem, kui ...".
    return " ".join(filter(None, [*map(shown, before), *rest])).replace(" ,", ",")


def pattern_label(
    pattern: Construction,
    headword: str,
    expression_of: str | None,
    passive_verb: str,
    label: Label,
    order: WordOrder,
    fixed: str = "",
) -> str:
    """Return the label of a verb or an expression, or "be based on sth" if it has the `passive_verb` "be based"."""
    if order.capital:
        headword = headword.title()
    if not fixed:
        headword = order.headword_in(pattern, headword)
    rest = as_passive(pattern) if passive_verb else None
    if rest is not None:
        return construction_label(rest, passive_verb, label, fixed, order)
    if expression_of and expression_of not in headword.split() and not pattern.subjects:
        # The name of "es gibt" is a clause already, so its slots follow it in any language.
        return construction_label(pattern, headword, label, fixed)
    if expression_of and headword.startswith(f"{expression_of} "):
        fixed = f"{headword.removeprefix(expression_of)} {fixed}".strip()
        headword = expression_of
    return construction_label(pattern, headword, label, fixed, order)


def as_passive(construction: Construction) -> Construction | None:
    """Return what is left beside the verb when its first object is the subject, or None if it has no object."""
    objects = [choice for choice in construction.complements if _is_object(choice)]
    if not objects:
        return None
    rest = list(construction.complements)
    rest.remove(objects[0])
    return Construction.of(rest)


def in_passive(construction: Construction) -> dict[Choice, str]:
    """Return what the subject and the first object are in a passive. The baby of "be born" is the `obj` of "bear"."""
    objects = [choice for choice in construction.complements if _is_object(choice)]
    return {SUBJECT: "agent", objects[0]: "subject"} if objects else {}


def is_dummy(choice: Choice) -> bool:
    return choice.is_subject and _has(choice, "expl")


def is_nominal(choice: Choice) -> bool:
    """Return whether nouns fill a slot. The "doctor" of "she said he was a doctor" only stands for its clause."""
    phrases = [slot for slot in choice.variants if not slot.verb_form and slot.adposition != "clause"]
    return bool(choice.name) or any(slot.relation in NOMINAL for slot in phrases)


def is_finite_clause(choice: Choice) -> bool:
    """The "food" of "she said it was food" only stands for its clause, and is no word that one says."""
    return any(slot.relation in ("ccomp", "csubj") and not slot.verb_form for slot in choice.variants)


def _is_object(choice: Choice) -> bool:
    return _has(choice, "iobj") or _has(choice, "obj")


def _is_clause(choice: Choice) -> bool:
    """An infinitive counts if it has a marker: "versuchen zu ...", but "Inf. lassen"."""
    is_marked = any(slot.verb_form and slot.adposition for slot in choice.variants)
    return is_marked or _has(choice, "ccomp") or _has(choice, "csubj") or _has(choice, "acl")


def _has(choice: Choice, relation: str) -> bool:
    return any(slot.relation == relation for slot in choice.variants)
