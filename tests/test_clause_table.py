"""Every feature asks one clause table, so their counts agree. It is made once, and an index keeps it."""

import json
import os
import shutil
from collections import Counter
from pathlib import Path

import polars as pl
import pytest
from helpers import DATA, EN, ET, needs_data, write
from rule_helpers import constructions, corpus, each, parsed, times

import asc
from asc.constructions.table.clause_table import ClauseTable
from asc.corpus.engine import pieces


def check_counts_are_hits(source, tiers, **options):
    table = asc.extract(source, **options)
    assert len(table) >= 10
    assert tiers <= set(table.tier)
    counts = {(row.verb, row.construction): row.count for row in table.itertuples()}
    hits = {(verb, text): asc.count_hits(source, construction=text, verbs=[verb]) for verb, text in counts}
    assert hits == counts
    # No clause counts for two rows, so what the rows leave over is what is unexplained.
    for _, own in table.groupby("verb"):
        left_over = own.clauses.iloc[0] - own["count"].sum()
        assert own.unexplained.tolist() == pytest.approx([left_over / own.clauses.iloc[0]] * len(own), abs=1e-4)
        assert left_over >= 0


@pytest.mark.parametrize("sample", [EN, ET], ids=["en", "et"])
def test_each_constructions_count_is_the_number_of_its_hits(sample):
    check_counts_are_hits(
        asc.index(asc.Corpus(sample.corpus, shard_bytes=60_000), "a.asc"), {"main", "shorter"}, min_clauses=0
    )


@needs_data
def test_and_so_in_a_treebank():
    check_counts_are_hits(asc.index(DATA / "treebanks/en_pud.conllu.gz", "pud.asc"), {"main", "shorter", "rare"})


@needs_data
def test_a_treebanks_constructions_do_not_depend_on_the_cuts():
    path = DATA / "treebanks/et_ewt.conllu.gz"
    whole, cut = (asc.extract(asc.Corpus(path, shard_bytes=size), min_clauses=0) for size in (10**8, 700_000))
    assert whole.equals(cut)


SELLING = (
    times(5, "they/nsubj sell/root bread/obj")
    + times(2, "they/nsubj Sell/root Bread/obj on/case>Monday Monday/obl:tmod")
    + times(4, "they/nsubj sell/root Apple/obj to/case>Anna Anna/obl:arg")
    + times(3, "they/nsubj sell/root apple/obj to/case>shop shop/obl:arg")
    + times(2, "they/nsubj sell/root milk/obj to/case>shop shop/obl:arg")
    + times(3, "they/nsubj sell/root milk/obj to/case>midnight midnight/obl:tmod")
    + times(4, "cheese/nsubj:pass was/aux:pass sold=sell/root to/case>shop shop/obl:arg")
    + times(2, "they/nsubj sell/root her/iobj cheese/obj")
    + times(2, "she/nsubj:pass was/aux:pass sold=sell/root bread/obj")
    + times(12, "they/nsubj buy/root car*/obj")
)


@pytest.mark.parametrize(
    ("slot", "expected"),
    [("obj", {"bread": 9, "apple": 7, "milk": 5, "cheese": 6}), ("obl+to", {"anna": 4, "shop": 9})],
)
def test_fillers_agree_between_the_profile_the_lexicon_and_clusters(slot, expected):
    """Spellings are one filler, a passive counts as its active does, and an adjunct does not count."""
    source = corpus(SELLING, extends="en")

    profile = asc.profile(source, "sell")
    fillers = profile[(profile.section == "filler") & (profile["item"] == slot)]
    assert dict(zip(fillers.text.str.lower(), fillers["count"], strict=True)) == expected

    assert lexicon_fillers(source, "sell", slot) == expected

    clusters = asc.cluster(source, slot, headwords="sell", min_ppmi=0, min_count=1, min_headword=1)
    assert dict(zip(clusters.collocate.str.lower(), clusters.frequency, strict=True)) == expected


def lexicon_fillers(source, verb, slot):
    lexicon = asc.Lexicon("lexicon.sqlite")
    lexicon.build(source)
    lexicon.export("lexicon.json")
    entries = json.loads(Path("lexicon.json").read_text(encoding="utf-8"))["entries"]
    (entry,) = (entry for entry in entries if entry["headword"] == verb)
    slots = [one for construction in entry["constructions"] for one in construction["slots"] if one["slot"] == slot]
    counts = Counter()
    for one in slots:
        counts.update({filler["lemma"].lower(): filler["count"] for filler in one["fillers"]})
    return counts


def test_passives_are_rows_like_any_other_with_their_voice():
    text = each(
        "they/nsubj buy/root it/obj",
        "raamatuid/obj müüakse=müüma/root/Voice=Pass",
        "it/nsubj was/aux:pass sold=sell/root",
        "prices/nsubj:pass cut/root",
        "leaving/csubj:pass/NOUN forbidden=forbid/root",
        "se/expl:pass/PRON vende=vender/root casa/nsubj",
        "si/expl:impers/PRON mangia=mangiare/root pane/obj",
        "dog/root/NOUN barking=bark/acl/VerbForm=Part",
    )
    shard = ClauseTable(corpus(text)).shard(0)
    passives = [(verb, True, verb != "vender") for verb in ("müüma", "sell", "cut", "forbid", "vender", "mangiare")]
    expected = [("buy", False, True), *passives, ("bark", False, False)]
    assert shard.clauses.select("predicate", "passive", "counted").rows() == expected
    assert shard.dependents.filter(pl.col("predicate") == "müüma").select("relation", "lemma").rows() == [
        ("obj", "raamatuid")
    ]


NO_CLAUSE = "cat*/root/NOUN"
UNCOUNTED = "sleeping=sleep/amod/VERB cat*/root/NOUN"


def test_a_shard_may_have_no_verb_or_no_counted_clause_or_no_dependent():
    text = each(NO_CLAUSE, UNCOUNTED, "sleep/root/Mood=Imp", "cat*/nsubj sleep/root", count=9)
    whole = corpus(text)
    cut = asc.Corpus("a.conllu", "rules.toml", shard_bytes=150)
    assert asc.count_hits(cut, construction="nsubj V", verbs="sleep") == 18
    assert asc.profile(cut, "sleep").equals(asc.profile(whole, "sleep"))
    assert asc.explain(cut, "sleep").equals(asc.explain(whole, "sleep"))


def test_a_corpus_with_no_counted_clause_says_so():
    with pytest.raises(asc.AscError, match="leave out every verb"):
        asc.adjuncts(corpus(times(3, UNCOUNTED)))


def test_the_predicate_can_be_an_adjective():
    adjectives = 'verbs.match = [{ upos = "ADJ", child = { deprel = "cop" } }]'
    text = times(12, "she/nsubj is/cop proud/root/ADJ of/case>son* son*/obl:arg")
    text += parsed("proud/amod>people people/nsubj sleep/root")
    assert constructions(text, more=adjectives) == {"nsubj proud obl+of": 12}
    source = corpus(text, more=adjectives)
    assert asc.count_hits(source, construction="nsubj V obl+of", verbs="proud") == 12
    assert {"construction", "example", "filler"} <= set(asc.profile(source, "proud").section)
    assert set(ClauseTable(source).shard(0).clauses["pos"]) == {"ADJ"}


JOBS = {
    "extract": asc.extract,
    "profile": lambda source: asc.profile(source, "give"),
    "lexicon": lambda source: asc.Lexicon("lexicon.sqlite").build(source),
}


@pytest.mark.parametrize("job", JOBS)
def test_a_job_reads_a_text_once(job, monkeypatch):
    sizes = []
    cut = pieces.cut

    def counting(*arguments):
        for chunk, done in cut(*arguments):
            sizes.append(len(chunk.data))
            yield chunk, done

    monkeypatch.setattr(pieces, "cut", counting)
    JOBS[job](asc.Corpus(EN.corpus, shard_bytes=20_000))
    assert len(sizes) > 1
    assert sum(sizes) == EN.corpus.stat().st_size


@pytest.fixture
def index():
    """An index that has no clause table yet, as with other rules than its own."""
    asc.index(asc.Corpus(EN.corpus, shard_bytes=30_000), "en.asc")
    shutil.rmtree(next(Path("en.asc").glob("*/cache")))
    return Path("en.asc")


@pytest.fixture
def passes(monkeypatch):
    """The labels of the passes over whole shards. A visit to some chosen sentences is none."""
    labels = []
    original = asc.Corpus.map

    def noting(self, step, label, *arguments, **options):
        if not self._only:
            labels.append(label)
        return original(self, step, label, *arguments, **options)

    monkeypatch.setattr(asc.Corpus, "map", noting)
    return labels


def kept(index, name):
    return sorted(index.rglob(f"{name}-*"))


def test_a_new_index_has_its_table(passes):
    asc.index(EN.corpus, "en.asc")
    passes.clear()
    assert asc.extract("en.asc").equals(asc.extract(EN.corpus))
    assert passes == ["Reading clauses"]  # That was the text.


def test_an_index_keeps_the_table_for_later_jobs(index, passes):
    first = asc.profile(index, "give")
    assert passes == ["Reading clauses"]
    assert asc.profile(index, "give").equals(first)
    asc.profile(index, "send")
    asc.extract(index)
    asc.adjuncts(index)
    asc.explain(index, "give")
    asc.Lexicon("lexicon.sqlite").build(index)
    assert passes == ["Reading clauses"]


def test_an_index_keeps_the_three_tables_that_were_last_used(index, passes):
    def use(number):
        rules = write("rules.toml", f'version = 1\nextends = "en"\njudging.sure = 0.{number}')
        asc.profile(asc.Corpus(index, rules), "give")

    for number in (1, 2, 3, 1, 4):
        use(number)
    assert len(kept(index, "readings")) == len(kept(index, "verdicts")) == 3
    passes.clear()
    for number in (1, 3, 4):
        use(number)
    assert passes == []


def flip_bytes(path):
    data = bytearray(path.read_bytes())
    # The list of members at the end stays whole, so the file still opens.
    for at in range(100, len(data) // 2, 50):
        data[at] ^= 0xFF
    path.write_bytes(data)


HARMS = {
    "deleted": Path.unlink,
    "cut off": lambda path: os.truncate(path, path.stat().st_size // 2),
    "changed": flip_bytes,
}


@pytest.mark.parametrize("harm", HARMS)
def test_an_index_makes_a_lost_table_again(index, passes, harm):
    expected = asc.profile(index, "give")
    for names in (["readings"], ["verdicts"], ["readings", "verdicts", "counts", "lexemes"]):
        for name in names:
            (path,) = kept(index, name)
            HARMS[harm](path)
        assert asc.profile(index, "give").equals(expected)
    passes.clear()
    assert asc.profile(index, "give").equals(expected)
    assert passes == []


@pytest.mark.parametrize("is_used", [False, True], ids=["new", "used"])
def test_a_read_only_index_works(index, is_used):
    expected = asc.profile(EN.corpus, "give")
    if is_used:
        asc.extract(index)
    paths = sorted([index, *index.rglob("*")])
    try:
        for path in paths:
            path.chmod(0o555)
        if os.access(index, os.W_OK):
            pytest.skip("this user can write anywhere")
        assert asc.profile(index, "give").equals(expected)
        assert sorted([index, *index.rglob("*")]) == paths
    finally:
        for path in paths:
            path.chmod(0o755)


def test_so_does_one_in_which_no_folder_for_tables_can_be_made(index):
    asc.Corpus(index).kept_at("readings").parent.write_text("A file is in the way.")
    assert asc.profile(index, "give").equals(asc.profile(EN.corpus, "give"))
