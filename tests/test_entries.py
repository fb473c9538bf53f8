"""Profiles, fillers and examples."""

import math
import sys

import pytest
from helpers import EN, ET, sentence, write
from test_index import indexed

import asc

GOOD = "The/the/DET/2/det {}//NOUN/3/nsubj sells/sell/VERB/0/root fresh//ADJ/5/amod "
GOOD += "{}//NOUN/3/obj here//ADV/3/advmod/_/SpaceAfter=No .//PUNCT/3/punct"


def section(table, name, *columns):
    return table[table.section == name][list(columns)].values.tolist()


def test_a_profile_has_the_constructions_of_extract_with_labels_fillers_and_cases():
    table = asc.profile(ET.corpus, "Viima")
    listed = asc.extract(ET.corpus, verbs="viima")[["construction", "count"]].values.tolist()
    assert [count for _, count in listed] == [26, 5]
    goal = "obl+ill/obl+add/obl+all"
    assert section(table, "construction", "item", "count") == [[f"nsubj V (obj) {goal}", 31]]
    assert section(table, "form", "text", "count") == listed[:2]
    assert section(table, "construction", "text")[0] == [
        "viima (keda/mida) kuhu {add 12, all 8, ill 6, koju 2, juurde 2, ter 1}"
    ]
    assert {case for slot, case in section(table, "case", "item", "text") if slot == "obj"} == {"gen", "par", "nom"}
    assert asc.profile(indexed(ET.corpus, shard_bytes=5000), "viima").equals(table)


def test_the_terminal_gets_one_screen_of_sections(cli, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert all(text in cli("profile", EN.corpus, "give").out for text in ("give sb/sth to sb/sth", "logDice", "⟦"))
    assert "Did you mean: give" in cli("profile", EN.corpus, "giv").err


def test_fillers_have_their_log_dice_and_can_be_grouped():
    text = "".join(sentence(GOOD.format(f"s{n}", "bread" if n < 3 else f"o{n}")) for n in range(10))
    text += sentence(GOOD.format("s", "bread").replace("sells/sell", "bakes/bake"))
    fillers = section(asc.profile(write("a.conllu", text), "sell"), "filler", "item", "text", "count", "score")
    assert ["obj", "bread", 3, pytest.approx(14 + math.log2(2 * 3 / (10 + 4)), abs=0.01)] in fillers
    assert all(group for (group,) in section(asc.profile(EN.corpus, "give", cluster=True), "filler", "group"))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The/", "the/"),
        (" .//PUNCT/3/punct", ""),
        ("fresh//ADJ", "fr3sh//ADJ"),
        ("fresh//ADJ/5/amod", "unheard//ADJ/5/amod"),
        ("fresh//ADJ/5/amod", "fresh//ADJ/5/amod/Typo=Yes"),
        ("{}//NOUN/3/obj", "{}//PRON/3/obj"),
        ("NOUN/3/nsubj", "NOUN/3/dislocated"),
        ("here//ADV", "fresh//ADJ/5/amod " * 12 + "here//ADV"),
    ],
    ids=["no capital", "no stop", "odd character", "rare word", "typo", "pronoun", "no subject", "long"],
)
def test_a_flawed_sentence_is_not_the_first_example(old, new):
    text = sentence(GOOD.replace(old, new).format("farm", "milk"), "flawed") + sentence(
        GOOD.format("shop", "bread"), "good"
    )
    text += "".join(sentence(f"{word}//X/0/root") for word in "the farm milk shop bread fresh here sell .".split() * 2)
    assert section(asc.profile(write("a.conllu", text), "sell", rules="en"), "example", "group")[0] == ["good"]


def test_near_duplicates_give_one_example():
    text = "".join(sentence(GOOD.format("shop", thing)) for thing in ["bread", "bread", "milk"] * 4)
    assert len(section(asc.profile(write("a.conllu", text), "sell"), "example", "text")) == 1


@pytest.mark.parametrize("stored", [False, True])
def test_spans_are_right_with_multiword_tokens_and_missing_spaces(stored):
    words = "J'/je/PRON/2/nsubj/_/SpaceAfter=No parle/parler/VERB/0/root de//ADP/5/case le//DET/5/det "
    words += "café//NOUN/2/obl:arg do//AUX/2/aux n't//PART/2/advmod .//PUNCT/2/punct"
    text = (
        sentence(words)
        .replace("\n3\t", "\n3-4\tdu" + "\t_" * 8 + "\n3\t")
        .replace("\n6\t", "\n6-7\tdon't" + "\t_" * 7 + "\tSpaceAfter=No\n6\t")
    )
    corpus = indexed(write("a.conllu", text)) if stored else write("a.conllu", text)
    assert section(asc.profile(corpus, "parler"), "example", "text") == [["⟦J'⟧⟦parle⟧ ⟦du café⟧ don't."]]
    assert list(asc.find_hits(corpus, '"le|n\'t"').sentence) == ["J'parle ⟦du⟧ café don't.", "J'parle du café do⟦n't⟧."]


def test_running_text_is_the_treebanks_own():
    texts = {tree.metadata["sent_id"]: tree.metadata["text"] for tree in asc.sentences(EN.corpus)}
    hits = asc.find_hits(EN.corpus, "<s> []")
    assert dict(zip(hits.sent_id, hits.sentence.str.replace("[⟦⟧]", "", regex=True), strict=True)) == texts
