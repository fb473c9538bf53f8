"""The names that a rules file can use: UD's tags, features and relations, and what the refined method weighs.

`rules/ud-names.tsv` has the features, values and subtypes that UD permits in any language. A corpus may
have others, so a name that is missing here is unusual, and not wrong for that alone.
"""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files

UPOS = frozenset("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())
UD_RELATIONS = frozenset(
    "acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse dislocated expl "
    "fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis punct reparandum root vocative "
    "xcomp".split()
)
# From UD version 1, SUD and Stanford dependencies. Many are one letter from a name of UD's, and yet no slip.
OTHER_SCHEMES = frozenset(
    "CONJ acomp auxpass comp csubjpass dobj mod nsubjpass num pcomp pobj subj tmod udep vmod".split()
)
COLUMNS = frozenset("id form lemma lempos upos xpos feats head deprel deps misc".split())
CLASSES = ("time", "goal", "source", "place", "manner")
# The cues of `universal`. Its own weights leave out some that those of single languages use.
CUES = frozenset(
    "pronoun personal_pronoun question_word not_a_noun plural dative has_adposition has_fixed_adposition has_numeral "
    "has_modifier has_comma indefinite".split()
)
# What the argument model measures itself, besides the classes and cues of the rules.
MEASURED = frozenset(
    "after_verb distance distance_before next_to_verb nearest first_after last_after before_subject others repeated "
    "has_object has_complement no_subject incomplete rate raw_rate attraction main_slot slot_share oblique_rate "
    "class_rate class_attraction goal_attraction place_attraction slot_selectivity slot_near slot_fronted "
    "filler_selectivity filler_tie filler_association filler_dominance filler_habit filler_frequency filler_near "
    "filler_core verb_slot_near verb_slot_fronted verb_slot_core verb_slot_time verb_slot_object verb_object "
    "verb_complement verb_rarity phrase_gap beyond_object verb_slot_passive slot_like_object verb_slot_like_object "
    "slot_pronouns verb_slot_pronouns relative_selectivity relative_share relative_core marker_length "
    "found_time unmarked_slot found_place verb_slot_judged filler_judged".split()
)
# The weights that give the last two their judgements. No slot names them.
FIRST_ROUND = "first_round"


@cache
def _listed(kind: str) -> dict[str, frozenset[str]]:
    lines = files("asc_rules").joinpath("ud-names.tsv").read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines)
    return {name: frozenset(values.split()) for own_kind, name, values in rows if own_kind == kind}


def ud_features() -> dict[str, frozenset[str]]:
    """Return the values of each feature. A layered one such as `Number[psor]` is listed under `Number`."""
    return _listed("feature")


def ud_subtypes(relation: str) -> set[str]:
    """Return a relation's subtypes in full: `obl:agent`, `obl:arg` and so on."""
    return {f"{relation}:{subtype}" for subtype in _listed("relation").get(relation, ())}


def same_but_for_case(word: str, known: Iterable[str]) -> list[str]:
    """Return the known names that differ from `word` only in letter case and spaces: `VerbForm` for `Verbform`."""
    plain = word.lower().replace(" ", "")
    return sorted(name for name in known if name.lower() == plain)


def slips(word: str, known: Iterable[str]) -> list[str]:
    """Return the known names that `word` is one keystroke from, in any letter case: `time` for `tiem`."""
    return sorted(name for name in known if _one_keystroke(word.lower(), name.lower()))


def _one_keystroke(typed: str, meant: str) -> bool:
    """Whether at most one letter was added, left out or changed, or two neighbours were swapped."""
    while typed and typed[0] == meant[:1]:
        typed = typed[1:]
        meant = meant[1:]
    added = typed[1:] == meant
    left_out = typed == meant[1:]
    changed = typed[1:] == meant[1:]
    swapped = typed[:2] == meant[:2][::-1] and typed[2:] == meant[2:]
    return added or left_out or changed or swapped
