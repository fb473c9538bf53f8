"""Checking the tags, features and relations that rules name, wherever they stand.

`upos = "noun"` is valid TOML and fits the format, but no word would ever meet it. UD lets a language add features,
values and subtypes, so one that is merely unknown gets a warning.
"""

import re
from collections.abc import Collection, Iterator

from asc.rules.findings import Finding, Findings, Key, did_you_mean
from asc.rules.names import OTHER_SCHEMES, UD_RELATIONS, UPOS, same_but_for_case, slips, ud_features, ud_subtypes
from asc.rules.schema import Rules
from asc.rules.sections import FEATURE, Condition, Section

# "go|come", "go, come" and "V.*" are meant as several values, but are compared letter by letter.
PATTERN = re.compile(r"\w\|\w|\w, \w|\.[*+]|^\^\w|\w\$$")
BETWEEN_TAGS = r"[|/,\s]+"
# UD itself joins a feature's values with a bare comma: PronType=Int,Rel.
BETWEEN_VALUES = r"\s*[|/]\s*|,?\s+"


def check_tags(rules: Rules) -> Findings:
    """Yield what is wrong or doubtful in the renamings, the conditions, and the other keys that name tags."""
    yield from _renamings(rules)
    for key, condition in conditions(rules):
        yield from _condition(key, condition, rules)
    for relation, slot in rules.slots.items():
        yield from check_relation(("slots", relation), relation, rules)
        if slot.like:
            yield from check_relation(("slots", relation, "like"), slot.like, rules)
        for form in slot.only_forms:
            yield from _value(("slots", relation, "only_forms"), "VerbForm", form, rules)
    for deprel in rules.arguments.marks:
        yield from _deprel(("arguments", "marks", deprel), deprel, rules)
    for at, phrase in enumerate(rules.phrases):
        for relation in phrase.without:
            yield from _left_out_of_phrase(("phrases", at, "without"), relation, rules)


def conditions(part: object, key: Key = ()) -> Iterator[tuple[Key, Condition]]:
    """Yield every condition in this part of the rules, nested ones too, with its key."""
    if isinstance(part, Condition):
        yield key, part
    if isinstance(part, Section | dict):
        for name, value in dict(part).items():
            yield from conditions(value, (*key, name))
    elif isinstance(part, tuple):
        for at, value in enumerate(part):
            yield from conditions(value, (*key, at))


def _renamings(rules: Rules) -> Findings:
    """What a tag is renamed to must be a name of UD's."""
    for old, new in rules.tags.upos.items():
        yield from _upos(("tags", "upos", old), new, rules)
    for old, new in rules.tags.deprel.items():
        # Relations are put in lower case after they are renamed.
        yield from _deprel(("tags", "deprel", old), new.lower(), rules)
    for old, new in rules.tags.feats.items():
        yield from _renamed_feature(old, new, rules)


def _renamed_feature(old: str, new: str, rules: Rules) -> Findings:
    key = ("tags", "feats", old)
    if "|" in old:
        yield Finding(key, "items are renamed one at a time. Give each a line of its own.", fatal=True)
    for item in new.split("|"):
        name, equals, value = item.partition("=")
        if equals:
            yield from _feature(key, name, (value,), rules)
        elif item not in ("", "_"):
            yield Finding(key, f"'{item}' is no feature with a value, such as Case=Gen, so no rule can test it.")


def _condition(key: Key, condition: Condition, rules: Rules) -> Findings:
    typed = condition.model_fields_set | set(condition.model_extra or ())
    # `child = {}` is the way to ask for any dependent at all.
    if not typed and key[-2] not in ("child", "no_child"):
        yield Finding(key, "this condition is empty, so every word meets it. For no word, write [].")
    for name in sorted(typed):
        if not getattr(condition, name):
            yield Finding((*key, name), "an empty list tests nothing. Give a value, or take the key out.", fatal=True)
    for name, values in condition.tests().items():
        test_key = (*key, name)
        if FEATURE.fullmatch(name):
            yield from _feature(test_key, name, values, rules)
            continue
        check = {"upos": _upos, "deprel": _deprel}.get(name, _text)
        for value in values:
            yield from check(test_key, value, rules)


def _text(key: Key, value: str, rules: Rules) -> Findings:
    """Lemmas, forms, endings and XPOS tags are open classes, so only their shape can be judged."""
    name = str(key[-1])
    # Some tagsets have bars in their tags: NN|UTR|SIN.
    looks_like_pattern = PATTERN.search(value.replace("|", "") if name == "xpos" else value)
    marks = [mark for mark in rules.tags.lemma_marks if mark in value and mark != value]
    if name.endswith("ending") and not value:
        yield Finding(key, "every lemma has the empty ending. Take it out.", fatal=True)
    elif name.endswith("ending") and value.startswith("-"):
        yield Finding(key, f"'{value}' fits only lemmas with that hyphen. Did you mean: {value[1:]}?")
    elif name in ("lemma", "ending") and marks:
        yield Finding(key, f"no lemma has '{value}', since tags.lemma_marks takes '{marks[0]}' out. Leave it out here.")
    elif value != value.strip():
        yield Finding(key, f"'{value}' has a space at its edge. Did you mean: {value.strip()}?")
    elif looks_like_pattern:
        yield Finding(key, f"""'{value}' is taken letter by letter. For several values write a list: ["a", "b"].""")


def _upos(key: Key, tag: str, rules: Rules) -> Findings:
    if tag in UPOS or tag == "_":
        return
    if several := _several_in_one(key, tag):
        yield several
    else:
        yield _not_of_closed_class(key, tag, "part of speech", UPOS, rules.tags.upos, rules)


def _deprel(key: Key, deprel: str, rules: Rules) -> Findings:
    relation, colon, _ = deprel.partition(":")
    if several := _several_in_one(key, deprel):
        yield several
    elif deprel != deprel.lower():
        yield Finding(key, f"relations are compared in lower case. Did you mean: {deprel.lower()}?", fatal=True)
    elif relation not in UD_RELATIONS:
        yield from check_relation(key, relation, rules)
    elif colon:
        yield from _subtype(key, deprel, rules)


def _subtype(key: Key, deprel: str, rules: Rules) -> Findings:
    relation = deprel.partition(":")[0]
    known = ud_subtypes(relation)
    if deprel not in known and not _made_by_renaming(key, deprel, rules.tags.deprel.values()):
        hint = did_you_mean(deprel, known)
        yield Finding(key, f"UD lists no subtype '{deprel}'.{hint}")


def check_relation(key: Key, relation: str, rules: Rules) -> Findings:
    """Yield a finding unless this is one of UD's relations, without a subtype."""
    if relation not in UD_RELATIONS:
        yield _not_of_closed_class(key, relation, "relation", UD_RELATIONS, rules.tags.deprel, rules)


def _left_out_of_phrase(key: Key, relation: str, rules: Rules) -> Findings:
    plain, colon, _ = relation.partition(":")
    if colon:
        yield Finding(key, f"'{relation}' has a subtype, which phrases do not see. Did you mean: {plain}?", fatal=True)
    else:
        yield from _deprel(key, relation, rules)


def _not_of_closed_class(
    key: Key, name: str, what: str, known: Collection[str], renamed: dict[str, str], rules: Rules
) -> Finding:
    """No language adds to UD's parts of speech and relations, so a name that is nearly one of them is a slip."""
    if name in renamed and not _in_renaming(key):
        text = f"'{name}' is renamed in [tags], and rules see the new name. Did you mean: {renamed[name]}?"
        return Finding(key, text)
    # A tag as short as V or PP is near several of UD's by chance.
    can_be_slip = len(name) > 2 and name not in OTHER_SCHEMES
    is_slip = can_be_slip and bool(slips(name, known))
    hint = did_you_mean(name, known)
    return _unknown(key, f"'{name}' is no {what} in UD.{hint}", is_slip, rules)


def _feature(key: Key, name: str, values: tuple[str, ...], rules: Rules) -> Findings:
    """`Upos` and `Verbform` look like features, as every capitalised key does."""
    plain = _without_layer(name)
    if plain in ud_features():
        for value in values:
            yield from _value(key, name, value, rules)
        return
    new_features = [item.partition("=")[0] for item in _new_items(rules) if "=" in item]
    if not _made_by_renaming(key, name, new_features):
        known = [*ud_features(), *Condition.model_fields]
        is_slip = bool(same_but_for_case(plain, known))
        hint = did_you_mean(plain, known)
        yield _unknown(key, f"UD lists no feature '{name}'.{hint}", is_slip, rules)


def _value(key: Key, feature: str, value: str, rules: Rules) -> Findings:
    """Yield a finding unless this is a value of one of UD's features, as `Gen` is of `Case`."""
    if _made_by_renaming(key, f"{feature}={value}", _new_items(rules)):
        return
    several = _several_in_one(key, value, BETWEEN_VALUES)
    if several:
        yield several
        return
    known = ud_features()[_without_layer(feature)]
    # UD has a feature Form, but `Form = "end"` more likely means the word's form.
    similar_keys = same_but_for_case(feature, Condition.model_fields)
    for one in value.split(","):
        if one and one not in known:
            hint = f" Did you mean the key '{similar_keys[0]}'?" if similar_keys else did_you_mean(one, known)
            is_slip = bool(same_but_for_case(one, known))
            yield _unknown(key, f"UD lists no value '{one}' of {feature}.{hint}", is_slip, rules)


def _without_layer(feature: str) -> str:
    """Return `Number` for `Number[psor]`."""
    return feature.partition("[")[0]


def _several_in_one(key: Key, value: str, separator: str = BETWEEN_TAGS) -> Finding | None:
    """Return a finding if one text holds what should be a list, as "NOUN|PROPN" does."""
    parts = [part for part in re.split(separator, value) if part]
    if len(parts) < 2:
        return None
    listed = ", ".join(f'"{part}"' for part in parts)
    takes_a_list = not _in_renaming(key) and "marks" not in key
    advice = f"Did you mean: [{listed}]?" if takes_a_list else "Give only one."
    return Finding(key, f"'{value}' is read as one name. {advice}", fatal=True)


def _unknown(key: Key, text: str, is_slip: bool, rules: Rules) -> Finding:
    """Rules that find verbs by a tag such as V are for another tagset, where `Case = "gen"` may be right."""
    verb_tags = {tag for condition in rules.verbs.match for tag in condition.upos}
    own_tagset = bool(verb_tags) and verb_tags.isdisjoint(UPOS)
    return Finding(key, text, fatal=is_slip and not own_tagset)


def _made_by_renaming(key: Key, name: str, new_names: Collection[str]) -> bool:
    """Such a name is judged once, where it is made."""
    return not _in_renaming(key) and name in new_names


def _in_renaming(key: Key) -> bool:
    return key[0] == "tags"


def _new_items(rules: Rules) -> list[str]:
    """Return the FEATS items that renamings make, such as `Case=Add`."""
    return "|".join(rules.tags.feats.values()).split("|")
