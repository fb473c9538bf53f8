"""Grew requests against a brute-force oracle on Udapi's trees, whose technical root is Grew's dummy root."""

import re
from collections import Counter
from itertools import product
from unittest.mock import patch

import pytest
import udapi
from helpers import as_conllu, saved, sentence, shard_sizes, trees, write
from hypothesis import given, settings
from hypothesis import strategies as st

import asc
from asc.search.queries import parse_query


def value(node, name):
    return "" if node.is_root() else node.feats[name] if name[0].isupper() else getattr(node, name)


FEATURES = {
    "": lambda n: True,
    "upos=VERB": lambda n: value(n, "upos") == "VERB",
    "upos=NOUN|ADV": lambda n: value(n, "upos") in {"NOUN", "ADV"},
    "Case<>Nom": lambda n: value(n, "Case") not in {"", "Nom"},
    "!Case": lambda n: not value(n, "Case"),
    "VerbForm, upos<>NOUN": lambda n: value(n, "VerbForm") and value(n, "upos") != "NOUN",
    'lemma=re".*ma"': lambda n: value(n, "lemma").endswith("ma"),
    r'lemma=re"\(ma\|ema\)"': lambda n: value(n, "lemma") == "ema",
    "lemma=/[AE].*/i": lambda n: value(n, "lemma")[:1] in {"a", "e"},
    'Case=Ill]|[lemma="läbi"': lambda n: value(n, "Case") == "Ill" or value(n, "lemma") == "läbi",
}
LABELS = {
    "->": lambda label: True,
    "-[obl]->": lambda label: label == "obl",
    "-[1=obl|nsubj]->": lambda label: label.split(":")[0] in {"obl", "nsubj"},
    "-[1=obl, 2=*]->": lambda label: label.startswith("obl:"),
    "-[!2]->": lambda label: ":" not in label,
    "-[^obj|root]->": lambda label: label not in {"obj", "root"},
    "-[obl:tmod|root]->": lambda label: label in {"obl:tmod", "root"},
    '-[re".*j"]->': lambda label: label.endswith("j"),
}
UNARY = {f"{{0}} [{text}]": test for text, test in FEATURES.items()}
UNARY |= {
    f"{{0}} {arrow} *": lambda n, test=test: any(test(c.deprel) for c in n.children) for arrow, test in LABELS.items()
}
UNARY |= {
    "{0} []; {0}.Case": lambda n: value(n, "Case"),
    "{0} []; {0}.Case = *": lambda n: value(n, "Case"),
    "{0} []; !{0}.Case": lambda n: not value(n, "Case"),
    "{0} []; {0}.Case/upos = Nom|NOUN": lambda n: (value(n, "Case") or value(n, "upos")) in {"Nom", "NOUN"},
    "{0} [Case=Nom/upos=NOUN]": lambda n: value(n, "Case") == "Nom" if value(n, "Case") else value(n, "upos") == "NOUN",
}
UNARY |= {"* -[^obj]-> {0}": lambda n: not n.is_root() and n.deprel != "obj"}
BINARY = {
    f"{{0}} {arrow} {{1}}": lambda a, b, test=test: b.parent is a and test(b.deprel) for arrow, test in LABELS.items()
}
BINARY |= {
    "{0} ->> {1}": lambda a, b: b in a.descendants,
    "{0} < {1}": lambda a, b: a.ord + 1 == b.ord,
    "{0} > {1}": lambda a, b: a.ord - 1 == b.ord,
    "{0} << {1}": lambda a, b: a.ord < b.ord,
    "{0} []; {1} []; {0}.lemma = {1}.lemma": lambda a, b: value(a, "lemma") == value(b, "lemma") != "",
    "{0} []; {1} []; {0}.Case <> {1}.Case": lambda a, b: "" != value(a, "Case") != value(b, "Case") != "",
    "{0} []; {1} []; length({0},{1}) <= 2": lambda a, b: abs(a.ord - b.ord) <= 2,
    "{0} []; {1} []; length({0},{1}) ≥ 2": lambda a, b: abs(a.ord - b.ord) >= 2,
    "{0} []; {1} []; {0}.__id__ < {1}.__id__": lambda a, b: a.ord < b.ord,
    "{0} []; {1} []; delta({0},{1}) = -2": lambda a, b: b.ord - a.ord == -2,
}


def items(names, most):
    name = st.sampled_from(names)
    pair = st.permutations(names).map(lambda order: tuple(order[:2])) | st.tuples(name, name)
    clause = st.tuples(st.sampled_from(list(UNARY)), st.tuples(name)) | st.tuples(st.sampled_from(list(BINARY)), pair)
    return st.lists(clause, min_size=1, max_size=most)


def bindings(nodes, clauses, bound):
    new = list(dict.fromkeys(name for _, names in clauses for name in names if name not in bound))
    for chosen in product(nodes, repeat=len(new)):
        binding = bound | dict(zip(new, chosen, strict=True))
        distinct = [node for name, node in binding.items() if "$" not in name]
        if len(set(distinct)) == len(distinct) and all(
            (UNARY | BINARY)[text](*map(binding.get, names)) for text, names in clauses
        ):
            yield binding


@settings(max_examples=100)
@given(
    st.lists(trees(6), min_size=3, max_size=8),
    items(["A", "B", "C$"], 3),
    st.lists(st.tuples(st.sampled_from(["with", "without"]), items(["A", "B", "D"], 2)), max_size=2),
    shard_sizes,
)
def test_random_requests_agree_with_brute_force(corpus, pattern, filters, shard_bytes):
    request = " ".join(
        f"{kind} {{ {'; '.join(text.format(*names) for text, names in item)} }}"
        for kind, item in [("pattern", pattern), *filters]
    )
    document = udapi.Document()
    # Udapi collects garbage after each document, which is slow once other tests have imported PyTorch.
    with patch("gc.collect"):
        document.from_conllu_string(as_conllu(corpus))
    names = sorted({name for _, names in pattern for name in names})
    expected = [
        (root.sent_id, *(binding[name].ord for name in names))
        for root in document.trees
        for binding in bindings(root.descendants(add_self=True), pattern, {})
        if all(
            any(bindings(root.descendants(add_self=True), item, binding)) == (kind == "with") for kind, item in filters
        )
    ]
    with saved(as_conllu(corpus)) as path:
        hits = asc.find_hits(asc.Corpus(path, shard_bytes=shard_bytes), request)
    assert Counter(map(tuple, hits[["sent_id", *(f"{name}.id" for name in names)]].values)) == Counter(expected)


@pytest.mark.parametrize(
    ("request_", "count"),
    [
        ('global { sent_id = "a" | "b" }', 2),
        ('pattern { X [upos] } global { genre <> "news"; }', 1),
        ('pattern { X [upos]; meta.genre = re"n.*" }', 2),
        ('pattern { X [upos] } without { meta.genre = "news" }', 2),
        ("pattern { X [SpaceAfter=No, Number__psor=Plur] }", 1),
        ('pattern { e: X -[obj]-> Y \n Y [form="\\""] } % the quote', 1),
        ("pattern { X [upos=VERB] } pattern { X -> Y }", 1),
        ("pattern { meta.genre }", 2),
        ("pattern { meta.genre = * }", 2),
        ("pattern { !meta.genre }", 1),
        ("/* all */ pattern { !meta.speaker }", 3),
    ],
)
def test_metadata_misc_and_spelling(request_, count):
    text = "# genre = news\n" + sentence('a//VERB/0/root "//X/1/obj/Number[psor]=Plur/SpaceAfter=No', "a")
    text += "# genre = ad\n" + sentence("b//X/0/root", "b") + sentence("c//X/0/root", "c")
    assert asc.count_hits(write("a.conllu", text), request_) == count


SPELLINGS = (
    "1-2\tcan't\t_\t_\t_\t_\t_\t_\t_\t_\n"
    + sentence(r"ca/can/AUX/3/aux n't/not/PART/3/advmod Go/_/VERB/0/root/_/wordform=go \//SYM/3/dep .//PUNCT/3/punct")
    + sentence("il//PRON/2/subj@expl faut//VERB/0/root ça//PRON/2/comp:obj@lvc on//PRON/2/subj")
)


@pytest.mark.parametrize(
    ("clause", "count"),
    [
        (r'W [form=re"\\."]', 1),
        (r'W [form=re"\."]', 1),
        (r"W [form=/\\./]", 1),
        (r'W [form="\\"]', 1),
        (r'W [form=re"\\(ca\\|il\\)"]', 2),
        ("W [upos, !lemma]", 1),
        ("W [lemma<>can]", 7),
        ('W [textform="can\'t"]', 1),
        ('W [textform="_", form="n\'t"]', 1),
        ("W [textform=Go, wordform=go]", 1),
        ("W [wordform]", 9),
        ("H -[1=subj]-> D", 2),
        ("H -[subj]-> D", 1),
        ("H -[1=comp, 2=obj]-> D", 1),
        ("H -[1=subj, !2]-> D", 2),
    ],
)
def test_escapes_blanks_tokens_and_sud_labels_are_read_as_grew_does(clause, count):
    assert asc.count_hits(write("a.conllu", SPELLINGS), f"pattern {{ {clause} }}") == count


@pytest.mark.parametrize(
    ("request_", "message", "at"),
    [
        ("global { is_projective }", "is_projective", "is_"),
        ("pattern { e: A -> B; f: C -> D; e >< f }", "crossing edges", "e ><"),
        ("pattern { e: A -> B; f: C -> D; e.label = f.label }", "named edges", "e.label"),
        ("pattern { e: A -> B; C << e }", "named edges", "e }"),
        ('pattern { e: A -> B } without { e.label = "root" }', "named edges", "e.label"),
        ("pattern { A -[E:nsubj]-> B }", "enhanced edges", "E:"),
        ('pattern { A -[re"E:.*"]-> B }', "enhanced edges", "re"),
        ("pattern { global.is_not_projective }", "whole graph", "global"),
        ("pattern { A []; proj_size(A) > 3 }", "proj_size", "proj_size"),
        ("pattern { A []; A.Person > 1 }", "numeric comparison", "A.P"),
        ("pattern { A [Person > 1] }", "numeric comparison", "Person"),
        ('pattern { A [lemma="_"] }', "Write !lemma", '"_"'),
        ("pattern { A [upos != X] }", "<> for different", "!="),
        ("patern { A [] }", "Did you mean: pattern", "patern"),
        ("pattern { A [] } whithout { A -> B }", "Did you mean: without", "whithout"),
        ("pattern { A -[1=obl, deep=x]-> B }", "edge feature 'deep'", "deep"),
        ("pattern { A [] } commands { del_node A }", "rewriting rules", "commands"),
        ('pattern { A [lemma=re"a|b"] }', "as /.../", "|"),
        ("pattern { A [lemma=/(?=a)/] }", "look-around", "/(?"),
        ("pattern { A []; A.lemma = B.lemma }", "B is not declared", "B."),
        ("pattern { A [upos=“NOUN”] }", "curly quote", "“"),
        ("pattern { A [upos=NOUN }", "cannot go on", "}"),
    ],
)
def test_what_is_not_supported_is_refused_by_name_with_a_caret(request_, message, at):
    with pytest.raises(asc.AscError, match=re.escape(message)) as error:
        parse_query(request_)
    *_, line, caret = str(error.value).split("\n")
    assert line[len(caret) - 1 :].startswith(at)


PIECES = (
    'A B $ e : [ ] , | ! = <> < << -> ->> -[ ]-> ^ * . ; { } ( ) " \\ / re"'.split()
    + "upos lemma id 1 2 meta with without global length( % \n õ \0".split(" ")
)
VALID = [
    'pattern { e: A -[1=obl, !2]-> B; A [upos=VERB|X, !Case]; B.lemma = re"a.*"; length(A,B) > 1 } '
    'without { A -[^obj]-> *; meta.k = "v" }'
]


def mutated(valid, pieces):
    edits = st.lists(
        st.tuples(st.integers(0, 140), st.integers(0, 6), st.sampled_from(["", *pieces])), min_size=1, max_size=3
    )

    def apply(text, changes):
        for at, length, piece in changes:
            text = text[: at % (len(text) + 1)] + piece + text[at % (len(text) + 1) + length :]
        return text

    return st.builds(apply, st.sampled_from(valid), edits) | st.lists(st.sampled_from(pieces), max_size=12).map(
        " ".join
    )


def runs_or_fails_cleanly(query):
    try:
        parse_query(query)
        with saved("# k = v\n" + sentence("a//VERB/0/root ab//X/1/obl a//X/1/obl")) as path:
            return len(asc.find_hits(path, query)) == asc.count_hits(path, query)
    except asc.AscError as error:
        return bool(str(error))


@settings(max_examples=500)
@given(mutated(VALID, PIECES), st.sampled_from(["{}", "pattern {{ {} }}"]))
def test_fuzzed_requests_give_only_clean_errors(text, frame):
    assert runs_or_fails_cleanly(frame.format(text))
