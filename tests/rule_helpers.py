"""Sentences that can be checked by eye, and rules whose verdicts do not depend on the fitted weights.

A word is written `form[=lemma]/deprel[>head]`, and then its UPOS and its features where they matter:

    they/nsubj relied=rely/root/Tense=Past on/case>it it/obl

The head is named by its form, and is the root unless given. A `*` makes the word a different one in each copy.
"""

import conllu
from helpers import sentence, write

import asc

PRONOUNS = "I you he she it we they me him her us them ich mich uns ta ma".split()
USUAL_RELATIONS = {
    "VERB": "root conj xcomp ccomp advcl acl csubj parataxis",
    "AUX": "aux cop",
    "ADP": "case fixed",
    "ADV": "advmod",
    "ADJ": "amod",
    "DET": "det",
    "SCONJ": "mark",
    "CCONJ": "cc",
}
USUAL_TAG = {relation: tag for tag, relations in USUAL_RELATIONS.items() for relation in relations.split()}


def parsed(text):
    words = [word.split("/") for word in text.split()]
    ids = {word[0].partition("=")[0]: number for number, word in enumerate(words, 1)}
    root = next(number for number, word in enumerate(words, 1) if word[1] == "root")
    written = []
    for spelling, link, *tags in words:
        form, _, lemma = spelling.partition("=")
        deprel, _, head_form = link.partition(">")
        head = 0 if deprel == "root" else ids[head_form] if head_form else root
        usual = "PRON" if form in PRONOUNS else USUAL_TAG.get(deprel.partition(":")[0], "NOUN")
        upos = next((tag for tag in tags if "=" not in tag), usual)
        feats = next((tag for tag in tags if "=" in tag), "_")
        written.append(f"{form}/{lemma}/{upos}/{head}/{deprel}/{feats}")
    return sentence(" ".join(written))


def times(count, text):
    one = parsed(text)
    return "".join(one.replace("*", str(number)) for number in range(count))


def each(*texts, count=1):
    return "".join(times(count, text) for text in texts)


# What is usual for other verbs, against which one verb stands out.
OTHERS = times(8, "they/nsubj see*/root it/obj") * 30
MANY_OTHERS = OTHERS * 17


def rules(more="", extends="universal", bias=-3, slots=None, features=None, general=False):
    """Write rules in which an oblique's or adverb's score is `bias`, plus its slot's, plus the treebank's mark."""
    lines = ["version = 1", f'extends = "{extends}"', more]
    for relation in ("obl", "advmod"):
        lines += ["[[weights]]", f'relation = "{relation}"', f"bias = {bias}", f"general = {str(general).lower()}"]
        if relation == "obl":
            lines += ["[weights.slots]", *(f'"{slot}" = {score}' for slot, score in (slots or {}).items())]
            lines += ["[weights.features]", *(f"{name} = {weight}" for name, weight in (features or {}).items())]
    return write("rules.toml", "\n".join(lines))


def corpus(text, **settings):
    return asc.Corpus(write("a.conllu", text), rules(**settings))


def listed(text, *verbs, **settings):
    """Return the row of each construction, which has the verb in the place of V: "nsubj give iobj obj"."""
    table = asc.extract(corpus(text, **settings), verbs=verbs or None, min_clauses=0)
    return {row.construction.replace("V", row.verb): row for row in table.itertuples()}


def constructions(text, *verbs, **settings):
    """Return the count of each construction: {"nsubj give iobj obj": 3}."""
    return {name: row.count for name, row in listed(text, *verbs, **settings).items()}


def tiers(text, *verbs, **settings):
    """Return the tier and the count of each construction: {"nsubj give obj": ("shorter", 3)}."""
    return {name: (row.tier, row.count) for name, row in listed(text, *verbs, **settings).items()}


def frames(text, **settings):
    """Return the frame that `annotate` gives to each sentence's root."""
    asc.annotate(corpus(text, **settings), "marked.conllu", force=True)
    with open("marked.conllu", encoding="utf-8") as file:
        names = [tree.filter(deprel="root")[0]["misc"]["Cxn"] for tree in conllu.parse_incr(file)]
    return [name.removeprefix("ASC-").replace("-", " ").replace("_", "+").replace("++", "_") for name in names]
