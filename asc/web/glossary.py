"""Plain English for every term on a page: slots, UD's relations and tags, and asc's own words.

`glossary.toml` has the words. This puts together those of a slot, so that `obl+gen+üle` is "Oblique: ... Here it is in
the genitive case (of), with “üle”."
"""

import re
import tomllib
from collections.abc import Iterable
from importlib.resources import files

from flask import Blueprint, render_template

from asc.constructions.notation import CLAUSAL, POOLS, VERB, Slot

routes = Blueprint("glossary", __name__)

WORDS: dict[str, dict[str, str]] = tomllib.loads(files("asc.web").joinpath("glossary.toml").read_text(encoding="utf-8"))
RELATIONS = WORDS["relations"]


@routes.get("/help")
def help_page() -> str:
    return render_template("help.html", words=WORDS)


class Glossary:
    """It knows the corpus's slots, since only they tell whether the "par" of `obl+par` is a case or a preposition."""

    def __init__(self, slots: Iterable[Slot] = ()) -> None:
        self._slots = {slot: slot for slot in slots}

    def explain(self, text: str) -> str:
        """Explain one of asc's terms, a part of speech, a phrase, a slot or a relation. Return "" for anything else."""
        for section in ("terms", "tags", "phrases"):
            if text in WORDS[section]:
                return WORDS[section][text]
        return self.slot(text)

    def relation(self, name: str) -> str:
        """Explain a relation of the tree, with any subtype: `nsubj:pass`."""
        main, _, subtype = name.partition(":")
        if main not in RELATIONS or not subtype:
            return RELATIONS.get(main, "")
        detail = WORDS["subtypes"].get(subtype, f"of the kind that this treebank calls “{subtype}”")
        return f"{RELATIONS[main]} Here it is {detail}."

    def feature(self, text: str) -> str:
        """Explain a word's feature, such as `Case=Ela`."""
        name, _, value = text.partition("=")
        own_values = {"Case": WORDS["cases"], "VerbForm": WORDS["verb_forms"]}.get(name, {})
        meaning = own_values.get(value.lower()) or WORDS["features"].get(text)
        return f"The word is {meaning}." if meaning else ""

    def slot(self, text: str) -> str:
        """Explain one place of a construction: `xcomp`, `obl+ela`, `goal`, `obj/ccomp` or `(iobj)`."""
        if text == VERB:
            return "The verb itself, or the adjective or noun whose construction this is."
        if text.startswith("(") and text.endswith(")"):
            return f"{self.slot(text[1:-1])} The brackets mean that it may be left out.".strip()
        if text in POOLS:
            return WORDS["pools"][text]
        slots = [self._slots.get(slot, slot) for slot in map(Slot.parse, text.split("/"))]
        relations = dict.fromkeys(slot.relation for slot in slots)
        if len(relations) > 1:
            return "Any one of these. " + " ".join(f"{slot}: {self.slot(str(slot))}" for slot in slots)
        explanation = self.relation(slots[0].relation)
        forms = [_form(slot) for slot in slots]
        if not explanation or not any(forms):
            return explanation
        return f"{explanation} Here it is {', or '.join(form or 'unmarked' for form in forms)}."

    def construction(self, text: str) -> str:
        """Explain each slot of a construction, on a line of its own."""
        return "\n".join(f"{slot} – {self.slot(slot)}" for slot in text.split() if slot != VERB) or "The verb alone."

    def candidate(self, text: str) -> str:
        """Explain the word classes and relations in a candidate, such as `as ADJ as NP` or `NP:nsubj>2 VERB`."""
        classes = WORDS["tags"] | WORDS["phrases"]
        names = dict.fromkeys(re.split("[ :>]", text))
        lines = [f"{name} – {classes[name]}" for name in names if name in classes]
        for relation, head in dict.fromkeys(re.findall(r":([a-z:]+)>([0-9])", text)):
            lines.append(f"{relation}>{head} – It depends on unit {head}. {self.relation(relation)}")
        return "\n".join(lines)


def _form(slot: Slot) -> str:
    """Say what a slot has besides its relation: "in the genitive case (of), with “üle”"."""
    parts = []
    if slot.verb_form:
        parts.append(WORDS["verb_forms"].get(slot.verb_form, f"in the verb form “{slot.verb_form}”"))
    if slot.case:
        parts.append(WORDS["cases"].get(slot.case, f"in the case “{slot.case}”"))
    for marker in filter(None, slot.adposition.split("+")):
        is_kind = slot.relation in (*CLAUSAL, "expl") and marker in WORDS["kinds"]
        parts.append(WORDS["kinds"][marker] if is_kind else f"with “{marker.replace('_', ' ')}”")
    return ", ".join(parts)
