"""The tables of `rules/method.toml`, which gives each key's value and the reason for it."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field, FiniteFloat, StrictBool

from asc.rules.findings import did_you_mean
from asc.rules.names import UD_RELATIONS
from asc.rules.sections import Conditions, Count, Regex, Section, Values


def _known_relations(relations: tuple[str, ...]) -> tuple[str, ...]:
    for relation in relations:
        if relation not in UD_RELATIONS:
            raise ValueError(f"'{relation}' is no UD relation without a subtype.{did_you_mean(relation, UD_RELATIONS)}")
    return relations


Share = Annotated[float, Field(ge=0, le=1)]
Relations = Annotated[Values, AfterValidator(_known_relations)]


class Clauses(Section):
    auxiliary: Conditions
    marker_part: Conditions
    marker_by_form: Conditions
    stranded: Conditions


class Voice(Section):
    passive: Conditions
    left_out: Conditions
    promoted: Conditions
    agent: Conditions
    agent_log_ratio: FiniteFloat
    transitive_share: Share
    mostly: Share


class Pooling(Section):
    classes: dict[Literal["goal", "source", "place"], Values]
    forms_at_least: Count
    clauses_at_least: Count
    commonest_at_most: Share
    together: Share
    shown_at_least: Count
    shown_share: Share
    person: Conditions
    persons_at_least: Count
    persons: Share
    governed_share: Share
    governed_ratio: FiniteFloat


class Matching(Section):
    case: Relations
    kind: Relations
    slots: Relations


class Cases(Section):
    relations: Relations
    adposition: Conditions
    structural: Values
    negated: Conditions
    untelling: Conditions
    share: Share
    at_least: Count
    keeps: Annotated[float, Field(gt=0, lt=1)]
    likelier: Annotated[FiniteFloat, Field(gt=0)]
    usual: Share
    usual_object: Share
    favoured: FiniteFloat
    yields: Share
    yields_from: Count
    stray: Share


class Clitics(Section):
    match: Conditions
    only: Share
    log_ratio: FiniteFloat


class Adverbials(Section):
    numbered: Conditions
    at_least: Count
    time_noun: FiniteFloat
    time_slot: Share
    place_name: Share
    place_slot: FiniteFloat


class Judging(Section):
    firm: FiniteFloat
    sure: FiniteFloat
    near_miss: FiniteFloat
    directions: Values
    obligatory: Share
    obligatory_at_least: Count
    obligatory_score: FiniteFloat
    places_are_arguments: StrictBool
    recurring_at_least: Count
    recurring_bonus: FiniteFloat
    usual: Share
    usual_at_least: Count
    usual_complements: Share
    usual_ratio: FiniteFloat
    usual_score: FiniteFloat
    own_at_least: Count
    own_share: Share
    own_ratio: FiniteFloat
    own_score: FiniteFloat
    likely_bonus: FiniteFloat
    marked_share: Share
    unmarked: FiniteFloat
    core: Relations


class Government(Section):
    bare: Conditions
    untelling: Conditions
    free_classes: Values
    place_classes: Values
    at_least: Count
    fillers_at_least: Count
    mostly: Share
    mostly_at_least: Count
    general_rate: Share
    general_words: Count
    general_share: Share
    general_fillers: Count
    naming_share: Share
    prepositional: Conditions
    prepositional_share: Share
    prepositional_at_least: Count
    complements: Relations
    complement_share: Share
    common_share: Share
    common_at_least: Count
    place_share: Share
    ratio: FiniteFloat
    g2: FiniteFloat
    score: FiniteFloat


class Supplying(Section):
    conjunct: Conditions
    conjunct_distance: Count
    transitive_share: Share
    beyond_usual: Share
    subjectless_at_least: Count
    sure_from_verbs: Count
    subjectless_g2: FiniteFloat
    always_dropped: Share


class Expressions(Section):
    relations: Relations
    word: Conditions
    reflexive_relations: Relations
    own_complement: Conditions
    article: Conditions
    tagged: Relations
    free_classes: Values
    at_least: Count
    root: FiniteFloat
    tagged_at_least: Count
    light_verbs: Count
    light_fillers: Count
    lightest_verbs: Count
    indefinite: Share
    predicative_own: Share
    adverb_own: Share
    one_number: Share
    g2: FiniteFloat
    log_ratio: FiniteFloat
    dominant: Share
    mutual: Share
    seldom_bare: Share
    reflexive_dominant: Share
    reflexive_at_least: Count
    dummy: Conditions
    dummy_part: Conditions
    dummy_share: Share
    real_subjects: Share
    modifier: Conditions
    bare: Share
    own: Share
    spatial_classes: Values
    spatial_bare: Share
    barer: Share
    predicative: Share


class Choosing(Section):
    firm: Share
    trusted: Share
    few_clauses: Count
    stands_alone: Share
    intransitive: Share
    repeated: Share
    lesser_at_least: Count
    lesser_share: Share
    lesser_root: FiniteFloat
    scattered_at_least: Count
    optional_share: Share
    optional_clear: Share


class Adjuncts(Section):
    at_least: Count
    share: Share
    log_ratio: FiniteFloat
    unnamed: Conditions


class Types(Section):
    animate: Conditions
    inanimate: Conditions
    lemmas: Count
    shown_at_least: Count
    shown_share: Share
    proposed_at_least: Count
    proposed_share: Share
    label_at_least: Count
    label_share: Annotated[float, Field(gt=0.5, le=1)]
    place_share: Annotated[float, Field(gt=0.5, le=1)]


class Labelling(Section):
    argument: Conditions
    unlabelled: Conditions
    verb_key: str
    argument_key: str
    after_lemma: Regex
