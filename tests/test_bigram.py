"""The published method, against a plain oracle and against its authors' own results."""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations

import pytest
from helpers import DATA, ET, as_conllu, corpora, needs_data, rows, saved, sentence, shard_sizes, write
from hypothesis import assume, given
from hypothesis import strategies as st

import asc


def plain_clauses(corpus):
    """Yield each verb that counts, its position, and its slots with the position of their first filler."""
    for tree in corpus:

        def children(word, *relations, tree=tree):
            return [w for w in tree if w["head"] == word["id"] and (not relations or w["deprel"] in relations)]

        for verb in tree:
            if verb["upos"] != "VERB" or verb["feats"] != "VerbForm=Fin" or children(verb, "aux"):
                continue
            slots = {}
            for word in children(verb):
                feats = dict(item.lower().split("=") for item in word["feats"].split("|") if item != "_")
                relation = word["deprel"].removesuffix(":tmod")
                markers = [part for case in children(word, "case") for part in [case, *children(case, "fixed")]]
                adposition = "_".join(part["lemma"] for part in sorted(markers, key=lambda part: part["id"]))
                if relation in {"nsubj", "obj", "ccomp", "advmod"}:
                    fields = []
                elif relation == "obl":
                    fields = [feats.get("case"), adposition]
                elif relation == "xcomp" or (relation == "advcl" and feats["verbform"] != "fin"):
                    fields = [feats.get("case"), feats["verbform"]]
                else:
                    continue
                slots.setdefault("+".join(filter(None, [relation, *fields])), word["id"])
            yield " ".join(word["lemma"] for word in [verb, *children(verb, "compound:prt")]), verb["id"], slots


def plain_constructions(clauses, threshold):
    frames = defaultdict(list)
    for verb, _, slots in clauses:
        frames[verb].append(set(slots))
    for verb, seen in frames.items():

        def count(slots, seen=seen):
            return sum(set(slots) <= frame for frame in seen)

        slots = sorted(set().union(*seen))
        passed = {pair for pair in combinations(slots, 2) if Fraction(count(pair), len(seen)) >= threshold}
        cliques = [
            c for n in range(2, len(slots) + 1) for c in combinations(slots, n) if set(combinations(c, 2)) <= passed
        ]
        for clique in cliques:
            if any(len(clique) == max(len(other) for other in cliques if slot in other) for slot in clique):
                yield verb, frozenset(clique), count(clique), len(seen)


@given(corpora, shard_sizes, st.sampled_from(["0.05", "0.2", "0.25", "0.5"]))
def test_counts_and_constructions_agree_with_a_plain_oracle(trees, shard_bytes, threshold):
    clauses = list(plain_clauses(trees))
    assume(clauses)
    totals, counts, before = Counter(verb for verb, _, _ in clauses), Counter(), Counter()
    for verb, position, slots in clauses:
        for slot, at in slots.items():
            counts[verb, slot] += 1
            before[verb, slot] += at < position
            for other, other_at in slots.items():
                counts[verb, slot, other] += 1
                before[verb, slot, other] += at < other_at
    with saved(as_conllu(trees)) as path:
        corpus = asc.Corpus(path, "et", shard_bytes=shard_bytes)
        options = {"threshold": float(threshold), "min_clauses": 0}
        singles, pairs = asc.dependents(corpus, **options), asc.pairs(corpus, **options)
        found = asc.extract(corpus, method="bigram", **options)

    singles, pairs, found = (table.drop(columns="pos") for table in (singles, pairs, found))
    assert len(singles) == sum(len(key) == 2 for key in counts)
    assert len(pairs) == sum(len(key) == 3 and key[1] < key[2] for key in counts)
    for *key, count, total, share, passed, order in [*singles.values.tolist(), *pairs.values.tolist()]:
        assert (count, total) == (counts[*key], totals[key[0]])
        assert passed == (Fraction(count, total) >= Fraction(threshold))
        assert (share, order) == pytest.approx((count / total, before[*key] / count), abs=1e-4)
    ours = [(verb, frozenset(text.split()) - {"V"}, count, total) for verb, text, count, total, _ in found.values]
    assert Counter(ours) == Counter(plain_constructions(clauses, Fraction(threshold)))


def extracted(text, rules="universal", **options):
    found = asc.extract(write("a.conllu", text), rules=rules, method="bigram", min_clauses=0, **options)
    return [tuple(row) for row in found[["verb", "construction", "count"]].values]


def test_exactly_five_percent_passes():
    both, alone = sentence("a//X/2/nsubj v//VERB/0/root b//X/2/obj"), sentence("v//VERB/0/root")
    assert extracted(both * 3 + alone * 57) == [("v", "nsubj V obj", 3)]
    assert extracted(both * 3 + alone * 58) == []


def test_a_clique_can_have_no_clause():
    text = "".join(
        sentence(f"v//VERB/0/root a//X/1/{a} b//X/1/{b}") for a, b in combinations(["nsubj", "obj", "obl"], 2)
    )
    assert extracted(text) == [("v", "nsubj V obj obl", 0)]


SUBJECT = "x//PRON/2/nsubj "


@pytest.mark.parametrize(
    ("rules", "words", "verb", "construction"),
    [
        ("en", "ran/run/VERB/0/root out//ADP/5/case of//ADP/3/fixed it//PRON/2/obl/Case=Acc", "run", "obl+out_of"),
        ("en", "came/come/VERB/0/root from//ADP/5/case Under//ADP/5/case it//PRON/2/obl", "come", "obl+from_under"),
        ("en", "gave/give/VERB/0/root up//ADP/2/compound:prt it//PRON/2/obj", "give up", "obj"),
        ("en", "seem//VERB/0/root to//PART/5/mark be//AUX/5/cop/VerbForm=Inf ill//ADJ/2/xcomp", "seem", "xcomp+inf"),
        ("en", "insist//VERB/0/root on//SCONJ/4/mark going/go/VERB/2/advcl/VerbForm=Ger", "insist", "advcl+on+ger"),
        (
            "en",
            "go//VERB/0/root w//ADP/4/case it//PRON/2/obl has//AUX/6/aux/VerbForm=Fin left//X/2/advcl/VerbForm=Part",
            "go",
            "obl+w",
        ),
        (
            "de",
            "fängt/fangen/VERB/0/root mit//ADP/4/case x//NOUN/2/obl/Case=Dat an//ADP/2/compound:prt",
            "anfangen",
            "obl+dat+mit",
        ),
        ("fr", "souvenir//VERB/0/root me/soi/PRON/2/expl:pv de//ADP/5/case x//NOUN/2/obl:arg", "se souvenir", "obl+de"),
        ("cs", "bál/bát/VERB/0/root/VerbForm=Part se//PRON/2/expl:pv x//NOUN/2/obl:arg/Case=Gen", "bát se", "obl+gen"),
        ("ru", "дать//VERB/0/root x//NOUN/2/iobj/Case=Dat y//NOUN/2/obj/Case=Acc", "дать", "iobj+dat obj"),
        ("et", "x/taas_avama/VERB/0/root y//NOUN/2/obl/Case=Gen alla//ADP/3/case", "taasavama", "obl+gen+alla"),
        ("et-estnltk", "viima//V/0/root/Mood=indic x//S/2/obl/Case=adit", "viima", "obl+add"),
    ],
)
def test_how_verbs_and_slots_are_named(rules, words, verb, construction):
    assert extracted(sentence(SUBJECT + words), rules) == [(verb, f"nsubj V {construction}", 1)]


@pytest.mark.parametrize(
    "verb",
    [
        "Voice=Pass",
        "Mood=Imp",
        "VerbForm=Inf",
        "VerbForm=Sup",
        "VerbForm=Conv",
        "Tense=Pres|VerbForm=Part",
        "_ ei//AUX/3/aux",
    ],
)
def test_estonian_forms_that_change_valency_are_left_out(verb):
    clause = "a//X/3/nsubj b//X/3/obj v//VERB/0/root/"
    assert extracted(sentence(clause + "Tense=Past|VerbForm=Part") + sentence(clause + verb), "et") == [
        ("v", "nsubj V obj", 1)
    ]


def test_schematic_constructions_list_their_verbs():
    by_verb, schematic = (asc.extract(ET.corpus, method="bigram", schematic=flag) for flag in (False, True))
    listed = {(verb, row.construction) for row in schematic.itertuples() for verb in row.verbs.split(", ")}
    assert listed == set(zip(by_verb.verb, by_verb.construction, strict=True))
    assert schematic.verb_count.sum() == len(by_verb) and schematic.verb_count.is_monotonic_decreasing


@needs_data
def test_the_published_constructions_are_found_in_the_papers_data():
    def frames(table):
        return {(row["verb"], frozenset(row["construction"].split())) for row in table}

    published = frames(rows((DATA / "paper/published.tsv").read_text(encoding="utf-8")))
    verbs = {verb for verb, _ in published} - {"panema", "tooma", "viima"}  # The corpus was not cut for these.
    published = {item for item in published if item[0] in verbs}
    table = asc.extract(DATA / "paper/corpus.conllu.gz", rules="et-estnltk", method="bigram", verbs=verbs)
    found = frames(table.to_dict("records"))
    assert len(published) == 94
    assert len(found & published) >= max(92, 0.96 * len(found))
