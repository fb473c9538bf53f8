"""What a dictionary tells apart within one relation: kinds of clause, dummies, and adverbs of place.

"Ask if it rains" has `ccomp+if`, "ask who came" `ccomp+wh`, and "let it go" `xcomp+bare+inf`. The model judges a
dependent by its plain slot, and the bigram method knows no other. These details are for constructions.
"""

import numpy as np

from asc.constructions.slots import Fields, as_field, form_carriers, marker_names
from asc.corpus.column import Column, Mask, Rows
from asc.corpus.words import Words
from asc.rules import SlotRule

FINITE = "fin"


def with_kinds(words: Words, rows: Rows, fields: Fields) -> Fields:
    """Return the fields of the dependents in these sorted rows, with the details that the rules ask for."""
    for relation, rule in words.rules.slots.items():
        has_details = rule.marker or rule.kinds or rule.nonfinite or rule.unmarked
        own = np.flatnonzero(fields.relation.tagged(relation)) if has_details else rows[:0]
        if len(own):
            forms = _forms(words, rows[own], fields.verb_form[own], rule)
            kinds = _kinds(words, rows[own], fields.adposition[own], forms, rule)
            fields = fields._replace(
                adposition=fields.adposition.replace(own, kinds),
                verb_form=fields.verb_form.replace(own, forms),
            )
    return fields


def _forms(words: Words, rows: Rows, forms: Column, rule: SlotRule) -> Column:
    """The subject of "To err is human" is `csubj+to+inf`. A finite clause shows no form."""
    if not rule.nonfinite:
        return forms
    carried = words.at("VerbForm", form_carriers(words, rows))
    return carried.retagged(lambda form: as_field(form) if form in rule.nonfinite else "")


def _kinds(words: Words, rows: Rows, adpositions: Column, forms: Column, rule: SlotRule) -> Column:
    """A clause goes by the first of the rule's kinds that fits, or by its adposition, or by its marker."""
    kinds = adpositions.without_unused()
    if rule.marker:
        open_ = np.flatnonzero(kinds.tagged(""))
        markers = words.children(rule.marker, rows[open_])
        kinds = kinds.replace(open_, marker_names(words, rows[open_], markers))
    for form, name in rule.unmarked.items():
        # "I think it rains" has the same slot as "I think that it rains".
        has_form = forms.tagged("", FINITE) if form == FINITE else forms.tagged(form)
        kinds = kinds.set(np.flatnonzero(kinds.tagged("") & has_form), name)
    for name, conditions in reversed(rule.kinds.items()):
        kinds = kinds.set(np.flatnonzero(words.meets(conditions, rows)), name)
    return kinds


def with_adverbs(words: Words, rows: Rows, fields: Fields, is_spatial: Mask) -> Fields:
    """The "there" of "put it there" is one form of the goal, beside "in" and "on". So it goes by its lemma."""
    adverbs = np.flatnonzero(is_spatial & fields.relation.tagged("advmod"))
    lemmas = words["lower_lemma"][rows[adverbs]].without_unused().retagged(as_field)
    return fields._replace(adposition=fields.adposition.replace(adverbs, lemmas))
