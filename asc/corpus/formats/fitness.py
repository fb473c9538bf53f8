"""Judging each file's annotation by itself, so that an unfit file cannot hide among sound ones.

Each check looks at one file's `Signs`. What spoils the file's results is an error. What spoils a part of them, or may
be chance in so small a file, is a note. No check takes the mere lack of something in a few sentences for a fault.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from asc.corpus import ud1
from asc.corpus.formats.signs import Signs
from asc.errors import CorpusError, setting
from asc.progress import counted, first_few
from asc.rules import DEFAULT, Rules, bundled_rules, load_rules

FOREIGN_SHARE = 0.02
# Real treebanks leave a few verbs without a lemma: the Hebrew one 3%.
NO_LEMMA_SHARE = 0.05
# Fewer cases than these may be slips, and more than those are no chance.
FEW = 3
MANY = 10
LISTED = 10
# English, which inflects little, has six verbs in ten in their dictionary form. So many in a row are no chance.
MANY_COPIES = 50
INFLECTING_SHARE = 0.8
# Relations that give a scheme away. Stanford's has most of UD version 1's too, so it comes before that.
SCHEMES = {
    "SUD": {"subj", "comp", "udep"},
    "Stanford Dependencies": {"prep", "pobj", "nn", "rcmod"},
    "Mamba": {"ss", "oo"},
}


class Finding(NamedTuple):
    problem: str
    advice: str
    is_fatal: bool = False


@dataclass(frozen=True)
class File:
    """A file to judge, with the counts of the whole `corpus` to compare it with."""

    name: str
    signs: Signs
    corpus: Counter[str]
    rules: Rules

    def __getitem__(self, count: str) -> int:
        return self.signs.counts[count]

    def others(self, count: str) -> int:
        return self.corpus[count] - self[count]


def judge(files: dict[str, Signs], rules: Rules, needs: Collection[str], tested: Collection[str]) -> list[str]:
    """Return the notes on these files, one for each kind of advice, or raise an error if one is unfit for the job."""
    corpus: Counter[str] = Counter()
    for signs in files.values():
        corpus.update(signs.counts)
    problems: dict[str, list[str]] = {}
    for name, signs in files.items():
        for finding in _findings(File(name, signs, corpus, rules), needs, tested):
            # A search finds what is there, so it can go on.
            if finding.is_fatal and "deprel" in needs:
                raise CorpusError(f"{finding.problem} {finding.advice}")
            problems.setdefault(finding.advice, []).append(finding.problem)
    return [_note(several, advice) for advice, several in problems.items()]


def _findings(file: File, needs: Collection[str], tested: Collection[str]) -> Iterator[Finding]:
    checks: list[Callable[[File], Finding | None]] = []
    if "deprel" in needs:
        checks += [foreign_relations, no_labels]
    if "head" in needs:
        checks += [no_trees]
    if "lemma" in needs:
        checks += [no_lemmas, no_noun_lemmas, forms_as_lemmas, tagged_lemmas]
    if "deprel" in needs and "lemma" in needs:
        checks += [no_verbs, lost_obliques, no_features]
    yield from filter(None, (check(file) for check in checks))
    yield from filter(None, (empty_column(file, column) for column in sorted(tested)))


def _note(problems: list[str], advice: str) -> str:
    if len(problems) == 1:
        return f"{problems[0]} {advice}"
    more = [f"So too {counted(len(problems) - FEW, 'more file')}."] if len(problems) > FEW else []
    return "\n  ".join([*problems[:FEW], *more, advice])


def _commonest(values: Counter[str]) -> str:
    ranked = sorted(values, key=lambda value: (-values[value], value))
    return first_few((value[:20] for value in ranked), LISTED)


def parsing_advice() -> str:
    return (
        "To parse the corpus anew, write its plain text with `asc show CORPUS | udapy write.Sentences files=text.txt`, "
        f"and give text.txt to `asc parse` with {setting('lines', 'sentences')}."
    )


def tag_advice(tags: Iterable[str]) -> str:
    """Name the bundled rules that make a verb of one of these tags, if there are any."""
    tags = set(tags)
    if tags == {"_"}:
        return f"Its UPOS column is empty. If another has the tags, name that one upos with {setting('columns')}."
    for name in bundled_rules():
        if any(load_rules(name).tags.upos.get(tag) == "VERB" for tag in tags):
            return f"Try {setting('rules', name)}."
    return "Rename its tags in a rules file, under [tags.upos]."


def _ud1_advice(rules: Rules) -> str:
    advice = f"It looks like UD version 1. Read it with {setting('rules', 'ud1')}"
    if rules.name == DEFAULT:
        return f"{advice}."
    return f"{advice}, or with a rules file that extends '{rules.name}' and has ud_version = 1 under [tags]."


def _scheme_advice(relations: Collection[str], rules: Rules) -> str:
    if set(relations) == {"_"}:
        return f"Those words have no DEPREL. {parsing_advice()}"
    for scheme, own in SCHEMES.items():
        if not own.isdisjoint(relations):
            return f"It looks like {scheme}, which asc can search but not analyse. Use the corpus's UD version."
    if any(relation in ud1.RELATIONS for relation in relations):
        return _ud1_advice(rules)
    return "Convert the corpus, or rename its relations in a rules file, under [tags.deprel]."


def foreign_relations(file: File) -> Finding | None:
    """A file in another scheme: `subj` and `comp:obj` fill no slot."""
    foreign = file["foreign relations"]
    if not foreign:
        return None
    share = foreign / file["words"]
    is_common = share > FOREIGN_SHARE
    is_common_in_corpus = file.corpus["foreign relations"] > FOREIGN_SHARE * file.corpus["words"]
    amount = f"{share:.0%}" if is_common else f"{foreign:,}"
    return Finding(
        f"{file.name}: DEPREL is not UD version 2 in {amount} of the words: {_commonest(file.signs.relations)}.",
        _scheme_advice(file.signs.relations, file.rules),
        is_fatal=is_common and (foreign >= FEW or is_common_in_corpus),
    )


def no_labels(file: File) -> Finding | None:
    """A parser that gives heads alone calls every relation `dep`."""
    if file["unlabelled"] < MANY or 2 * file["unlabelled"] <= file["words"]:
        return None
    return Finding(f"{file.name}: most words have the DEPREL 'dep', which fills no slot.", parsing_advice())


def no_trees(file: File) -> Finding | None:
    """A tagger without a parser may make every word a root. A list of single words has one in each sentence."""
    spare_roots = file["roots"] - file["sentences"]
    if spare_roots < MANY or 4 * spare_roots <= file["words"]:
        return None
    return Finding(
        f"{file.name}: HEAD is 0 in {file['roots'] / file['words']:.0%} of the words, so they depend on no verb.",
        parsing_advice(),
        is_fatal=file["roots"] == file["words"] and file["verbs"] > 0,
    )


def no_lemmas(file: File) -> Finding | None:
    """A verb without a lemma belongs to no entry, whether all are so, many, or those of one stretch."""
    lacking = file["verbs without lemmas"]
    if lacking <= NO_LEMMA_SHARE * file["verbs"] and file.signs.gap.longest < MANY:
        return None
    amount = f"{lacking:,} of its {counted(file['verbs'], 'verb')}"
    return Finding(
        f"{file.name}: LEMMA is {_commonest(file.signs.blanks)} in {amount}, so they belong to no verb's entry.",
        parsing_advice(),
        is_fatal=lacking == file["verbs"] and (lacking >= FEW or not file.others("verbs")),
    )


def no_noun_lemmas(file: File) -> Finding | None:
    """Where only verbs have lemmas, `_` is the commonest filler of every slot."""
    lacking = file["sampled nouns without lemmas"]
    is_all = lacking == file["sampled nouns"] and lacking >= FEW
    is_many = lacking >= MANY and lacking > NO_LEMMA_SHARE * file["sampled nouns"]
    if not is_all and not is_many:
        return None
    return Finding(f"{file.name}: many nouns have no LEMMA, so they cannot be told apart.", parsing_advice())


def forms_as_lemmas(file: File) -> Finding | None:
    """With forms for lemmas, "gave" is not counted for *give*. In Chinese or Thai, a form rightly is its lemma.

    So there must be a sign that the language inflects: the verbs' own features, or other files of the same language.
    """
    copies = file["copied forms"]
    if copies < file["sampled verbs"]:
        return None
    # Under no language's rules, a file may be in another language than the rest. Then features must decide, if any do.
    is_comparable = file.rules.language != "und" or not file.corpus["sampled verbs with features"]
    others_inflect = file.others("copied forms") < INFLECTING_SHARE * file.others("sampled verbs")
    differs_from_others = is_comparable and others_inflect and copies >= MANY_COPIES
    if file["copied inflected forms"] < MANY and not differs_from_others:
        return None
    return Finding(
        f"{file.name}: LEMMA only repeats FORM in its verbs, so each form of a verb counts as another verb.",
        parsing_advice(),
    )


def tagged_lemmas(file: File) -> Finding | None:
    """With Sketch Engine's lempos for a lemma, `give-v` is another verb than *give*."""
    tagged = file["tagged lemmas"]
    if tagged < MANY and 2 * tagged <= file["verbs"]:
        return None
    return Finding(
        f"{file.name}: LEMMA ends in a part of speech, as in give-v, in {counted(tagged, 'verb')}, "
        "so they count apart from the same verbs without it.",
        f"Take the endings off. In a vertical file, call that column lempos with {setting('columns')}.",
    )


def no_verbs(file: File) -> Finding | None:
    """A file in another tagset has clauses but no verbs. A list of headlines has neither, and is sound.

    Where the whole corpus has no verbs, that is for the job to refuse, since collocates of nouns need none.
    """
    if not file.corpus["verbs"]:
        return None
    tags = file.signs.tags
    advice = tag_advice(tags) if tags else "Check its UPOS column, or leave the file out."
    found = f" Its clauses are headed by the tags {_commonest(tags)}." if tags else ""
    has_verbs = file["verbs"] or file["tagged as verbs"]
    # Rules that know verbs by the corpus's own tags leave its other tags unknown, and rightly so.
    lost = file["lost verbs"] if file.corpus["tagged as verbs"] else 0
    if not has_verbs and (lost or file["complements"] >= MANY):
        problem = f"{file.name}: no word is a verb under the rules '{file.rules.name}'.{found}"
        return Finding(problem, advice, is_fatal=max(lost, file["complements"]) >= FEW)
    if lost:
        problem = f"{file.name}: left out {counted(lost, 'clause')} with a head whose tag is not UD's"
        return Finding(f"{problem}: {_commonest(tags)}.", advice)
    return None


def lost_obliques(file: File) -> Finding | None:
    """UD version 1 has `nmod` for every oblique. Chinese in version 2 has a third of them so, but never all."""
    modifiers = file["nmod of verbs"]
    has_only_nmod = modifiers > 0 and not file["obliques"]
    is_certain = has_only_nmod and (modifiers >= MANY or file["renamed from version 1"] > 0)
    is_likely = (
        (has_only_nmod and (modifiers >= FEW or not file.corpus["obliques"]))
        or (modifiers >= MANY and modifiers > 2 * file["obliques"])
        or file["nmod beside version 1"] > 0
    )
    if not is_certain and not is_likely:
        return None
    return Finding(
        f"{file.name}: verbs have {counted(modifiers, 'dependent')} as nmod, not obl, so these obliques would be lost.",
        _ud1_advice(file.rules),
        is_fatal=is_certain,
    )


def no_features(file: File) -> Finding | None:
    """Japanese has no features and needs none. A file lacks them if other files or the language's rules have them."""
    obliques = file.rules.slots.get("obl")
    if obliques and obliques.case and file["obliques"] >= FEW and not file["obliques with case"]:
        others_have_case = 2 * file.others("obliques with case") > file.others("obliques")
        if others_have_case or (file.rules.language != "und" and not file.corpus["obliques with case"]):
            return Finding(
                f"{file.name}: no oblique has a Case in FEATS, so its slots cannot be told apart.",
                "If its features have other names, rename them in a rules file, under [tags.feats].",
            )
    others_have_features = 2 * file.others("verbs with features") > file.others("verbs")
    if file["verbs"] >= FEW and not file["verbs with features"] and others_have_features:
        return Finding(
            f"{file.name}: FEATS is _ in all its verbs, unlike in other files, so their form and voice are unknown.",
            parsing_advice(),
        )
    return None


def empty_column(file: File, column: str) -> Finding | None:
    """A search for a tag cannot find the words of a file that has no tags."""
    if file[f"with {column}"] or file["words"] < MANY or not file.others(f"with {column}"):
        return None
    return Finding(f"{file.name}: {column.upper()} is _ throughout.", "A test of that column finds nothing there.")
