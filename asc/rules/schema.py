"""The keys of a rules file, format version 1. docs/rules.md describes them for users."""

import re
from functools import partial
from pathlib import Path
from string import Formatter
from typing import Annotated

from pydantic import (
    AfterValidator,
    Field,
    FiniteFloat,
    StrictBool,
    field_validator,
)

from asc.parts_of_speech import DEFAULT_POS
from asc.rules.method import (
    Adjuncts,
    Adverbials,
    Cases,
    Choosing,
    Clauses,
    Clitics,
    Expressions,
    Government,
    Judging,
    Labelling,
    Matching,
    Pooling,
    Supplying,
    Types,
    Voice,
)
from asc.rules.sections import Conditions, Count, Regex, Section, Spellings, Values

VERSION = 1


def _template(text: str, further: tuple[str, str]) -> str:
    fields = [field for field in Formatter().parse(text) if field[1] is not None]
    names = {name for _, name, _, _ in fields}
    formatted = any(layout or conversion for _, _, layout, conversion in fields)
    if "verb" not in names or names - {"verb", *further} or formatted:
        raise ValueError("write {{verb}}, and otherwise only {{{}}}, {{{}}} and plain text".format(*further))
    return text


LanguageTag = Annotated[str, Field(pattern=r"^[a-zA-Z]{2,8}(-[a-zA-Z0-9]{1,8})*$")]
Template = Annotated[str, AfterValidator(partial(_template, further=("lemma", "form")))]
ExpressionTemplate = Annotated[str, AfterValidator(partial(_template, further=("adposition", "form")))]


class Tags(Section):
    """Renamings from a corpus's own tags to UD's, and the marks to take out of its lemmas."""

    upos: dict[str, str] = {}
    deprel: dict[str, str] = {}
    feats: dict[str, str] = {}
    lemma_marks: Values = ()
    lemma_spellings: Spellings = {}
    ud_version: Annotated[int, Field(ge=1, le=2)] = 2


class VerbPart(Section):
    """A dependent that makes a verb of its own, and how that verb is named."""

    match: Conditions
    name: Template = "{verb} {lemma}"


class Verbs(Section):
    match: Conditions
    skip: Conditions = ()
    incomplete: Conditions = ()
    expression_name: ExpressionTemplate = ""
    parts: dict[str, VerbPart] = {}
    spellings: Spellings = {}


class SlotRule(Section):
    """Which dependents of one relation are slots, and what tells its slots apart.

    One that is `like` a verb's starts from that rule, and has its labels: a noun's `nmod` is like `obl`. It also
    `takes` any dependents that a treebank gives another relation for the same job.
    """

    like: str = ""
    takes: Conditions = ()
    case: StrictBool = False
    adposition: Conditions = ()
    implied: dict[str, Conditions] = {}
    verb_form: StrictBool = False
    only_forms: Values = ()
    skip: Conditions = ()
    marker: Conditions = ()
    kinds: dict[str, Conditions] = {}
    only_kinds: StrictBool = False
    nonfinite: Values = ()
    unmarked: dict[str, str] = {}
    in_bigram: StrictBool = True
    weights: str = ""


class Subjects(Section):
    """How a clause shows that it has no subject, or that its subject is understood."""

    dummy: Conditions = ()
    personal: Conditions = ()
    understood: Conditions = ()


class Arguments(Section):
    """What the refined method knows before it has seen the corpus."""

    never: Conditions = ()
    likely: Conditions = ()
    gap: Conditions = ()
    reflexive: Conditions = ()
    variants: tuple[Values, ...] = ()
    marks: dict[str, FiniteFloat] = {}
    classes: dict[str, Conditions] = {}
    cues: dict[str, Conditions] = {}

    @property
    def pools(self) -> dict[str, str]:
        """For each slot that has variants, all of them as alternatives."""
        return {slot: "/".join(group) for group in self.variants for slot in group}


class Labels(Section):
    """How a dictionary prints slots. `adposition` makes a label from an adposition and the label of the rest.

    `halves` has what a label, or a part of one, becomes for persons and for things: "sb/sth" is "sb" or "sth".
    A third word is for places.
    """

    slots: dict[str, str] = {}
    cases: dict[str, str] = {}
    classes: dict[str, str] = {}
    halves: dict[str, Annotated[Values, Field(min_length=2, max_length=3)]] = {}
    headword: Spellings = {}
    attributive: str = ""
    predicative: str = ""
    impersonal: str = ""
    preceding: Values = ()
    before_object: Values = ()
    capital: StrictBool = False
    passive: str = ""
    participle: Conditions = ()
    plain_passive: str = "{verb} (passive)"
    clause_last: bool = False
    verb_last: bool = False
    obliques_first: bool = False
    after_verb: Values = ()
    rewritings: Spellings = {}
    alike: Spellings = {}
    ignored: Values = ()
    spellings: dict[str, str] = {}
    before_verb: Values = ()
    verb_endings: dict[str, str] = {}
    free_order: bool = False
    of_persons: Values = ()
    persons: Values = ()
    codes: dict[str, str] = {}
    adposition: Annotated[str, Field(pattern=r"^\{adposition\} \{label\}$|^\{label\} ?\{adposition\}$")] = (
        "{adposition} {label}"
    )


class Roles(Section):
    """The semantic roles that an editor can give a slot, and the slots whose class gives theirs away."""

    names: Values = ()
    proposed: dict[str, str] = {}


class Penalty(Section):
    match: Conditions
    weight: FiniteFloat


class Examples(Section):
    """What makes a good example. The numbers that are not counts of words are taken off its score, or added."""

    sample: Annotated[Count, Field(ge=1)]
    words: tuple[Count, Count] = (4, 25)
    ideal_words: tuple[Count, Count] = (6, 14)
    each_word_outside: FiniteFloat = 0
    common_lemmas: Annotated[Count, Field(ge=1)] = 5000
    rare_word: FiniteFloat = 0
    blocked: Values = ()
    whole_sentence: Regex = ""
    paired_marks: Regex = ""
    odd_characters: Regex = ""
    odd_character: FiniteFloat = 0
    missing_slot: FiniteFloat = 0
    typical_filler: FiniteFloat = 0
    each_word: dict[str, Penalty] = {}
    first_word: dict[str, Penalty] = {}
    verb: dict[str, Penalty] = {}
    filler: dict[str, Penalty] = {}


class Phrase(Section):
    """One kind of phrase: a head with its dependents, but for those whose relation is in `without`."""

    label: Annotated[str, Field(pattern=r"^[A-Z][A-Za-z]*$")]
    head: Conditions
    without: Values = ()


class Vertical(Section):
    """How vertical files are laid out. `names` has the other names by which CoNLL-U's columns are known."""

    columns: Values = ()
    file_names: Values = ()
    names: dict[str, Values] = {}
    feature_separators: Values = ()
    sentences: Values = ("s",)
    paragraphs: Values = ()
    documents: Values = ()
    notes: Values = ()
    glue: str = "g"


class Weights(Section):
    """A logistic regression for the dependents of one relation. A `general` one was fitted to no single language."""

    relation: str
    general: StrictBool = False
    bias: FiniteFloat = 0
    features: dict[str, FiniteFloat] = {}
    slots: dict[str, FiniteFloat] = {}


class Rules(Section):
    """A rules file with all that it extends, and with conditions in the place of their names.

    `name` and `files` say where it came from: the file itself, those that it extends, and then those of its weights.
    They are for one part of speech, `pos`, whose words are the `verbs`. `true_verbs` matches verbs under any.
    """

    name: str
    files: tuple[Path, ...]
    pos: str = DEFAULT_POS
    true_verbs: Conditions = ()
    description: str = ""
    language: LanguageTag = "und"
    conditions: dict[str, Conditions] = {}
    tags: Tags = Tags()
    verbs: Verbs
    slots: dict[str, SlotRule] = Field(min_length=1)
    labels: Labels = Labels()
    roles: Roles = Roles()
    examples: Examples
    phrases: tuple[Phrase, ...] = ()
    vertical: Vertical = Vertical()
    subjects: Subjects = Subjects()
    arguments: Arguments = Arguments()
    weights: tuple[Weights, ...] = ()
    clauses: Clauses
    judging: Judging
    government: Government
    ellipsis: Supplying
    expressions: Expressions
    choosing: Choosing
    adjuncts: Adjuncts
    types: Types
    labelling: Labelling
    voice: Voice
    pooling: Pooling
    matching: Matching
    cases: Cases
    clitics: Clitics
    adverbials: Adverbials

    @property
    def heads_are_verbs(self) -> bool:
        return self.pos == DEFAULT_POS

    @field_validator("slots")
    @classmethod
    def _plain_relations(cls, slots: dict[str, SlotRule]) -> dict[str, SlotRule]:
        for relation in slots:
            if not re.fullmatch("[a-z]+", relation):
                raise ValueError(f"'{relation}' is not a UD relation in lower case and without a subtype")
        return slots
