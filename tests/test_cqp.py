"""CQP queries against an oracle that tries Python's own regular expressions on every stretch of every sentence."""

import re

import pytest
from helpers import saved, sentence, shard_sizes, write
from hypothesis import given, settings
from hypothesis import strategies as st
from test_grew import mutated, runs_or_fails_cleanly

import asc
from asc.search.queries import parse_query

# Each word is one letter, so a sentence is a string and a query a regular expression.
TAGS = {"a": "DET", "A": "DET", "b": "NOUN", "c": "NOUN"}
WORDS = [
    ('"a"', "a"),
    ("b", "b"),
    ('"a"%c', "[aA]"),
    ("[]", "."),
    ('[pos="NOUN"]', "[bc]"),
    ('[pos="N.*" & word!="b"]', "c"),
    ("[!(word='a' | pos=\"NOUN\")]", "A"),
    ('[word="a|b"]', "[ab]"),
]
TIMES = ["", "", "?", "*", "+", "{2}", "{1,2}", "{2,}", "{0,1}"]


def repeated(atoms):
    return st.builds(lambda atom, times: (atom[0] + times, atom[1] + times), atoms, st.sampled_from(TIMES))


def sequences(atoms):
    return st.lists(repeated(atoms), min_size=1, max_size=3).map(
        lambda parts: (" ".join(p[0] for p in parts), "".join(p[1] for p in parts))
    )


def groups(atoms):
    return st.lists(sequences(atoms), min_size=1, max_size=2).map(
        lambda parts: (f"({' | '.join(p[0] for p in parts)})", f"(?:{'|'.join(p[1] for p in parts)})")
    )


texts = st.lists(st.text("aAbc", min_size=1, max_size=6), min_size=1, max_size=20)


def expected(sentences, regex, strategy):
    for number, text in enumerate(sentences):
        spans = [
            (i, j) for i in range(len(text)) for j in range(i + 1, len(text) + 1) if re.fullmatch(regex, text[i:j])
        ]
        if strategy != "all":
            pick = min if strategy == "standard" else max
            spans = [(i, j) for i, j in spans if j == pick(end for start, end in spans if start == i)]
            spans = [(i, j) for i, j in spans if i == min(start for start, end in spans if end == j)]
        if strategy == "longest":
            spans = [(i, j) for i, j in spans if not any(start < i and j < end for start, end in spans)]
        yield from ((f"s{number}", f"{text[:i]}⟦{text[i:j]}⟧{text[j:]}") for i, j in spans)


def as_corpus(sentences):
    return "".join(
        sentence(" ".join(f"{w}//{TAGS[w]}/0/root" for w in words), f"s{n}") for n, words in enumerate(sentences)
    )


def found(sentences, query, strategy="standard", shard_bytes=10**6):
    with saved(as_corpus(sentences)) as path:
        hits = asc.find_hits(asc.Corpus(path, shard_bytes=shard_bytes), query, matches=strategy)
    return sorted(zip(hits.sent_id, hits.sentence.str.replace(" ", ""), strict=True))


strategies = st.sampled_from(["standard", "longest", "all"])


@settings(max_examples=120)
@given(texts, sequences(st.sampled_from(WORDS) | groups(st.sampled_from(WORDS))), strategies, shard_sizes)
def test_random_queries_agree_with_brute_force(sentences, query, strategy, shard_bytes):
    assert found(sentences, query[0], strategy, shard_bytes) == sorted(expected(sentences, query[1], strategy))


LABELLED = [
    ("x:[] []* y:[] :: x.word = y.word", r"(.).*\1"),
    ('x:[] []{0,2} y:[] :: x.word != y.word & y.pos = "NOUN"', r"(.).{0,2}(?!\1)[bc]"),
    ("x:[] [word = x.word]+", r"(.)\1+"),
    ("[]* x:[] []* y:[] :: x.word = y.word within s;", r".*(.).*\1"),
    ('x:"a"? y:[] :: x.word != "b"', "a."),
]


@given(texts, st.sampled_from(LABELLED), strategies)
def test_labels_agree_with_back_references(sentences, query, strategy):
    assert found(sentences, query[0], strategy) == sorted(expected(sentences, query[1], strategy))


@given(texts, st.lists(repeated(st.sampled_from(WORDS)), min_size=2, max_size=4))
def test_earlier_positions_take_the_most_words(sentences, parts):
    regex = "".join(f"({part[1]})" for part in parts)
    with saved(as_corpus(sentences)) as path:
        hits = asc.find_hits(path, " ".join(part[0] for part in parts), matches="all")
    for hit in hits.to_dict("records"):
        forms = tuple(hit[f"{number}.form"].replace(" ", "") for number in range(1, len(parts) + 1))
        assert forms == re.fullmatch(regex, "".join(forms)).groups()


@pytest.mark.parametrize("strategy", ["standard", "longest", "all"])
def test_matches_do_not_depend_on_how_many_starts_are_followed_at_once(monkeypatch, strategy):
    monkeypatch.setattr("asc.search.matching.sequences.BATCH", 2)
    sentences = ["abcbca", "bbbab", "cAbc"]
    assert found(sentences, "[] []? []? b | c", strategy) == sorted(expected(sentences, "..?.?b|c", strategy))


def test_longest_drops_a_match_that_lies_inside_another():
    assert found(["abc", "b"], "(?longest) a b c | b") == [("s0", "⟦abc⟧"), ("s1", "⟦b⟧")]


OWLS = sentence(
    "Owls/owl/NOUN/4/nsubj/Number=Plur and//CCONJ/3/cc bats/bat/NOUN/1/conj/Number=Plur "
    "hunt//VERB/0/root and//CCONJ/6/cc Öl/öl/NOUN/4/conj/Case=Acc,Nom|Number=Sing/Norm=Öl .//PUNCT/4/punct"
)


@pytest.mark.parametrize(
    ("query", "count"),
    [
        ('[feats="_"]', 4),
        ('[feats!="_"]', 3),
        ('[xpos=".+"]', 7),
        ('[Number="_"]', 4),
        ('[Number=".+"]', 3),
        ("[word = lemma]", 4),
        ("[word != lemma]", 3),
        ("[word = Norm]", 1),
        ('a:"and"? [pos="NOUN"] :: a', 2),
        ('a:"and"? "hunt" :: !a', 1),
        ('# nouns\n[pos="NOUN"] # and what follows\n[] within s # the end', 3),
        ('"#"', 0),
        ('1:[] "and" 2:[] & 1.pos = 2.pos', 1),
        ('1:[] "and" 2:[] & 1.pos != 2.pos & 1.word = "hunt" within <s/>', 1),
        ('1:[] "and" 2:[] within <s/> & 1.pos = 2.pos', 1),
        ('[word=="."]', 1),
        ('[word!=="."]', 6),
        ('[Case contains "Nom"]', 1),
        ('[Case not contains "Nom"]', 6),
        ('[Case matches "Nom"]', 0),
        ('[Case matches "Nom|Acc"]', 1),
        ('[feats contains "Number=.*"]', 3),
        ('a:[] :: a.Case contains "nom"%c', 1),
        ('"[[:upper:]][[:lower:]]+"', 2),
    ],
)
def test_what_cqp_and_sketch_engine_mean(query, count):
    assert asc.count_hits(write("a.conllu", OWLS), query) == count


def test_a_numbered_label_names_its_own_word_and_not_the_position():
    hits = asc.find_hits(write("a.conllu", OWLS), '1:[] "and" 2:[] & 1.pos = 2.pos')
    assert hits[["1.form", "3.form", "2.form"]].values.tolist() == [["Owls", "and", "bats"]]


@pytest.mark.parametrize(("query", "count"), [("iki", 3), ("İki", 3), ("ik.", 3), ("ışık", 2), ("Işı.", 2), ("kir", 0)])
def test_case_is_ignored_in_turkish_too(query, count):
    text = sentence(" ".join(f"{word}//X/0/root" for word in "iki İki İKİ ışık Işık kır".split()))
    assert asc.count_hits(write("a.conllu", text), f'"{query}"%c') == count


def test_sentence_edges_and_literal_text():
    assert found(["aba"], "<s> a") == [("s0", "⟦a⟧ba")] and found(["aba"], "[]+ </s>") == [("s0", "⟦aba⟧")]
    path = write("a.conllu", sentence('.//X/0/root "//X/0/root <//X/0/root a//X/0/root'))
    assert [asc.count_hits(path, query) for query in ('"."', '"."%l', r'"\."', '""""', r'"\""', r'"\<"')] == [
        4,
        1,
        1,
        1,
        1,
        1,
    ]


@pytest.mark.parametrize(
    ("query", "message", "at"),
    [
        ('"a" within text', "'within'", "within"),
        ('"a" expand to s', "'expand'", "expand"),
        ('x:("a" "b")', "labels on groups", "x:"),
        ('"a" x:<<NP>>', "labels on groups", "x:"),
        ('"a" !within <s/>', "'!within'", "!"),
        ('<s/> containing "a"', "'containing'", "<s/>"),
        ('"a" containing "b"', "'containing'", "containing"),
        ('term("a")', "functions", "term"),
        ('a:"a"? "b" :: a -> a.pos="X"', "implication", "->"),
        ('(?shortest) "a"', "matching strategies", "(?"),
        ('"a" [: pos="X" :]', "lookahead", "[:"),
        ('[]*? "a"', "lazy", "*?"),
        ('!["a"]', "negated words", "!"),
        ("[#12]", "corpus positions", "[#"),
        ("a:[] b:[] :: a < b", "by size or order", "<"),
        ("[word = lemma %c]", "flags on a comparison", "="),
        ("[word=don't]", "in quotes", "="),
        ("[dog]", 'write "dog"', "dog"),
        ("V -[obj]-> O", "Grew request", "V"),
        ("V [upos=VERB, Tense=Past]", "Grew request", "V"),
        ('"(.{1,900}){1,900}"', "too large", '"('),
        ('MU(meet "a" "b" 1 2)', "MU and TAB", "MU"),
        ('"a" @"b"', "target marker", "@"),
        ('<np> "a" </np>', "structural tags", "<np>"),
        ('a:"a" b:"b" :: distabs(a,b) > 2', "functions", "distabs"),
        ('"a" :: match.word = "a"', "match and matchend", "match"),
        ("[pos=NOUN]", "in quotes", "NOUN"),
        ('"a"{3,1}', "least number", "{"),
        ('"(a"', "unclosed group", '"(a'),
        ('"a)(b"', "unopened group", '"a'),
        ("(" * 60 + '"a"' + ")" * 60, "nested", "("),
    ],
)
def test_what_is_not_supported_is_refused_by_name_with_a_caret(query, message, at):
    with pytest.raises(asc.AscError, match=re.escape(message)) as error:
        parse_query(query)
    *_, line, caret = str(error.value).split("\n")
    assert line[len(caret) - 1 :].startswith(at)


PIECES = "a b: _ . [ ] ( ) | & ! = != :: \" ' \\ %c ? * + {2} { , <s> <<NP>> $x word id a.lemma ; \n õ \0".split(" ")
PIECES += ["1:", "==", " contains ", "#"]
VALID = [
    '<s> a:[pos="V.*" & !(word!="a"%c)] ("ab" | [])+ b:[lemma=a.lemma]{0,2} :: a.word = b.word | b.pos != "X" within s;'
]


@settings(max_examples=500)
@given(mutated(VALID, PIECES))
def test_fuzzed_queries_give_only_clean_errors(text):
    assert runs_or_fails_cleanly(text)
