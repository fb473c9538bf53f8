"""From the merged shapes of clauses to the frames of lexemes: plain verbs and expressions alike.

A clause of "take" with the fixed word "part" belongs to the lexeme "take part". Each lexeme's slots are pooled here,
and each frame gets its subject, or its lack of one.
"""

from dataclasses import replace
from typing import NamedTuple

import polars as pl

from asc.constructions.arguments.uses import UseCounts
from asc.constructions.inventory import FIELDS, NUMBER, Inventory, number_of, numbers, slots_in
from asc.constructions.notation import NO_SUBJECT, SUBJECT
from asc.constructions.predicates import as_headword
from asc.constructions.refined.ellipsis import Subject, takes_subject
from asc.constructions.refined.expressions import expression_names
from asc.constructions.refined.pooling import find_pools
from asc.constructions.table.shapes import ShapeCounts
from asc.constructions.typology.government import governed_slots, with_one_tagging
from asc.constructions.typology.reflexives import commonest, reflexive_names
from asc.constructions.typology.word_order import is_verb_final
from asc.rules import Rules

CLAUSES = pl.col("clauses")
# A verb has one subject and one goal, however many words express them: "put it back in the box".
NEVER_TWICE = ("nsubj", "csubj", "expl", "advmod", "ccomp")


class Lexemes(NamedTuple):
    """What the whole corpus's counted clauses come to.

    counts       verb, frame, its `clauses`, and those that are `clear` of near misses, `firm` or `passive`
    members      frame, slot
    origins      for expressions and particle verbs: verb, the verb that it is an `expression_of` or null, and lemma
    pools        verb, member, clauses, and the `slot` that the member counts as
    variants     verb, frame, slot, member, clauses: the members behind each slot that is not one itself
    classes      slot, and the class (kind) that most of its fillers have
    shapes       shape (sorted), with the verb and frame that it comes to, and the slot of any subject that it lacks
    participles  lemma, and its commonest `participle`
    fields       the fields of every slot in the corpus
    same         each variant, and the slot that it counts as with any verb
    renamed      predicate and name, where the corpus has shown a reflexive's usual form
    """

    counts: pl.DataFrame
    members: pl.DataFrame
    origins: pl.DataFrame
    pools: pl.DataFrame
    variants: pl.DataFrame
    classes: pl.DataFrame
    shapes: pl.DataFrame
    participles: pl.DataFrame
    fields: pl.DataFrame
    same: pl.DataFrame
    renamed: pl.DataFrame


def find_lexemes(merged: ShapeCounts, counts: UseCounts, rules: Rules) -> Lexemes:
    renamed = reflexive_names(counts.reflexives)
    shapes = _named(merged, renamed, _with_word_order(rules, counts)).rename({"frame": "unpooled"})
    governed = governed_slots(_markings(merged, shapes), rules)
    fields = pl.concat(table.select(FIELDS) for table in (merged.fields, counts.slots, governed)).unique()
    same = counts.slots.select("variant", "slot")
    inventory = Inventory(fields, rules, same)
    unpooled = shapes.group_by("verb", "unpooled").agg(CLAUSES.sum())
    members = unpooled.join(merged.members, left_on="unpooled", right_on="frame")
    pools = _pools(members, shapes, merged, inventory, rules)
    pools = pools.update(governed.select("verb", "member", "slot"), on=["verb", "member"])
    pools = with_one_tagging(pools, inventory, rules)
    members = members.join(pools.select("verb", "member", "slot"), on=["verb", "member"])
    complements = _with_repeats(members, inventory, rules)
    frames = complements.group_by("verb", "unpooled").agg(frame=pl.col("slot").sum())
    shapes = shapes.join(frames, on=["verb", "unpooled"], how="left").with_columns(pl.col("frame").fill_null(0))
    shapes = _with_subjects(shapes, pools, rules)
    lacks_subject = (pl.col("subject_member") == 0) & pl.col("takes_subject")
    return Lexemes(
        counts=shapes.group_by("verb", "frame").agg(pl.col("clauses", "clear", "firm", "passive").sum()),
        members=_members(shapes, complements),
        origins=_origins(shapes),
        pools=pools,
        variants=_variants(shapes, members),
        classes=_slot_classes(merged.kinds, pools),
        shapes=shapes.select("shape", "verb", "frame", lacking=pl.when(lacks_subject).then("slot")).sort("shape"),
        participles=_participles(merged.participles, rules),
        fields=fields,
        same=same,
        renamed=renamed,
    )


def same_words(name: pl.Expr) -> pl.Expr:
    """Return what "kinni pidama" and "pidama kinni" share."""
    return name.cast(pl.String).str.split(" ").list.sort().list.join(" ")


def _with_word_order(rules: Rules, counts: UseCounts) -> Rules:
    """Where the rules do not say, an expression's word stands as an object does: "take place", but "気 に 入る"."""
    if rules.verbs.expression_name:
        return rules
    name = "{form} {adposition} {verb}" if is_verb_final(counts.objects()) else "{verb} {adposition} {form}"
    return rules.model_copy(update={"verbs": rules.verbs.model_copy(update={"expression_name": name})})


def _expression_names(forms: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Return expression and name. "Ich freue mich" has "sich" in its name, and "es gibt" is a name as it stands."""
    is_plain_reflexive = pl.col("reflexive") & (pl.col("adposition") == "")
    reflexives = forms.filter(is_plain_reflexive).with_columns(form=commonest("form", among="member"))
    others = forms.remove(is_plain_reflexive | pl.col("dummy"))
    dummies = forms.filter("dummy").select("expression", name=commonest("form", among="expression")).unique()
    return pl.concat([expression_names(pl.concat([reflexives, others]), rules), dummies])


def _markings(merged: ShapeCounts, shapes: pl.DataFrame) -> pl.DataFrame:
    """Return the cases of each lexeme's subjects and objects, as `governed_slots` takes them."""
    fields = merged.fields.with_columns(member=numbers(slots_in(merged.fields)))
    markings = merged.markings.join(shapes.select("shape", "verb"), on="shape")
    counts = markings.group_by("verb", "member", "negated").agg(pl.col("count").sum())
    return counts.join(fields.unique("member"), on="member")


def _named(merged: ShapeCounts, renamed: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Give each shape its `verb`. Where a treebank tags "kätte" now as a particle and now not, it is one expression."""
    forms = merged.forms.with_columns(pl.col("verb").replace(*renamed))
    names = _expression_names(forms, rules)
    predicate = pl.col("predicate").cast(pl.String).replace(*renamed).cast(pl.Categorical)
    shapes = merged.shapes.with_columns(predicate).join(names, on="expression", how="left")
    expressions = names.group_by(words=same_words(pl.col("name"))).agg(pl.col("name").min())
    predicates = shapes.select("predicate").unique().with_columns(words=same_words(pl.col("predicate")))
    namesakes = predicates.join(expressions, on="words").select("predicate", same_as="name")
    shapes = shapes.join(namesakes, on="predicate", how="left")
    return shapes.with_columns(verb=pl.coalesce(pl.col("name", "same_as").cast(pl.Categorical), "predicate"))


def _pools(
    members: pl.DataFrame, shapes: pl.DataFrame, merged: ShapeCounts, inventory: Inventory, rules: Rules
) -> pl.DataFrame:
    subject = pl.col("subject_member").replace(0, SUBJECT.number)
    subjects = shapes.select("verb", "unpooled", member=subject, clauses="clauses")
    in_frames = pl.concat([members.select(subjects.columns), subjects]).rename({"unpooled": "frame"})
    persons = merged.persons.join(shapes.select("shape", "verb"), on="shape")
    persons = persons.group_by("verb", "member").agg(persons=pl.col("count").sum())
    return find_pools(in_frames, merged.kinds, persons, inventory, rules)


def _with_repeats(members: pl.DataFrame, inventory: Inventory, rules: Rules) -> pl.DataFrame:
    """Return verb, unpooled and slot. "Teach him French" may have `obj`, and `obj` again. Only verbs do."""
    slots = members.group_by("verb", "unpooled", "slot").agg(pl.col("times").sum())
    twice = slots.filter(pl.col("times") > 1, rules.heads_are_verbs)
    again = {}
    for number in twice["slot"].unique():
        choice = inventory.choices[number]
        if not choice.name and choice.variants[0].relation not in NEVER_TWICE:
            again[number] = replace(choice, again=True).number
    repeats = twice.with_columns(pl.col("slot").replace_strict(again, default=None, return_dtype=NUMBER)).drop_nulls()
    return pl.concat([slots, repeats]).drop("times")


def _with_subjects(shapes: pl.DataFrame, pools: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Add the subject's `slot` to each frame. A clausal subject, as in "to sit helps", is in its frame already."""
    subjects = pools.select("verb", "member", "slot")
    shapes = shapes.with_columns(member=pl.col("subject_member").replace(0, SUBJECT.number))
    shapes = shapes.join(subjects, on=["verb", "member"]).with_columns(takes_subject=takes_subject(rules))
    lacks_any = pl.col("subject") != Subject.CLAUSAL.value
    shapes = shapes.with_columns(slot=pl.when("takes_subject").then("slot").when(lacks_any).then(number_of(NO_SUBJECT)))
    return shapes.with_columns(frame=pl.col("frame") + pl.col("slot").fill_null(0))


def _members(shapes: pl.DataFrame, complements: pl.DataFrame) -> pl.DataFrame:
    samples = shapes.select("frame", "verb", "unpooled", "slot").unique("frame")
    subjects = samples.select("frame", "slot").drop_nulls()
    others = samples.drop("slot").join(complements, on=["verb", "unpooled"])
    return pl.concat([subjects, others.select("frame", "slot")])


def _origins(shapes: pl.DataFrame) -> pl.DataFrame:
    predicate = pl.col("predicate").cast(pl.String)
    lemma = pl.col("lemma").cast(pl.String)
    derived = shapes.select("verb", "predicate", "lemma", is_expression=pl.col("name").is_not_null()).unique()
    derived = derived.filter(pl.col("is_expression") | (predicate != lemma))
    return derived.group_by("verb").agg(expression_of=predicate.filter("is_expression").min(), lemma=lemma.min())


def _variants(shapes: pl.DataFrame, members: pl.DataFrame) -> pl.DataFrame:
    pooled = members.filter(pl.col("member") != pl.col("slot")).select("verb", "unpooled", "slot", "member")
    found = shapes.select("verb", "unpooled", "frame", "clauses").join(pooled, on=["verb", "unpooled"])
    return found.group_by("verb", "frame", "slot", "member").agg(CLAUSES.sum())


def _slot_classes(kinds: pl.DataFrame, pools: pl.DataFrame) -> pl.DataFrame:
    count = pl.col("count")
    slots = pools.select("member", "slot").unique()
    of_slots = kinds.join(slots, on="member").group_by("slot", "kind").agg(count.sum())
    return of_slots.filter(pl.col("kind") > 0, 2 * count > count.sum().over("slot")).select("slot", "kind")


def _participles(forms: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    forms = forms.with_columns(lemma=as_headword(pl.col("lemma").cast(pl.String), rules))
    commonest = forms.sort("count", "form", descending=[True, False]).unique("lemma", keep="first")
    return commonest.select("lemma", participle="form")
