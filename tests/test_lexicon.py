"""The lexicon: no decision is lost, and every export is valid and inert."""

import json
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import jsonschema
import openpyxl
import pandas as pd
import pytest
from helpers import DATA, EN, ET, ROOT, needs_data, rows, sentence, started, write
from lxml import etree

import asc

GIVE_TO = ("give", "nsubj V obj obl+to")
PUT_ON = ("put", "nsubj V obj obl+in/obl+on/obl+into")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    path = tmp_path_factory.mktemp("lexicon") / "en.sqlite"
    asc.Lexicon(path).build(EN.corpus)
    return path


@pytest.fixture
def lexicon(built):
    return asc.Lexicon(shutil.copy(built, "en.sqlite"))


def query(sql, path="en.sqlite"):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(sql).fetchall()


def sheet(lexicon, name="sheet.xlsx"):
    lexicon.review(name)
    return pd.read_excel(name, dtype=str).fillna("")


def edited(table, verb, construction, /, example=0, **cells):
    """Change a construction's own row, or that of its first, second... example."""
    table = table.copy()
    table.loc[table[(table.verb == verb) & (table.construction == construction)].index[example], list(cells)] = list(
        cells.values()
    )
    return table


def exported(lexicon, **options):
    lexicon.export("out.json", **options)
    entries = json.loads(Path("out.json").read_text(encoding="utf-8"))["entries"]
    return {(entry["headword"], one["construction"]): one for entry in entries for one in entry["constructions"]}


def test_a_lexicon_has_what_extract_finds_with_sound_keys_and_spans(lexicon):
    items = exported(lexicon)
    listed = {(row.verb, row.construction): row.count for row in asc.extract(EN.corpus).itertuples()}
    for verb, pattern in [("give", "nsubj V (iobj) obj"), ("send", "nsubj V obj (obl+to)")]:
        whole = pattern.replace("(", "").replace(")", "")
        listed[verb, pattern] = listed.pop((verb, whole)) + listed.pop((verb, "nsubj V obj"))
    assert {key: item["count"] for key, item in items.items()} == listed
    assert query("PRAGMA foreign_key_check") == [] and query("SELECT rules, language, corpus FROM builds") == [
        ("en", "en", '["en_sample.conllu"]')
    ]
    example = items[GIVE_TO]["examples"][0]
    spans = {span["role"]: example["text"][span["start"] : span["end"]] for span in example["spans"]}
    assert (
        set(spans) == set(GIVE_TO[1].split()) and spans["obl+to"].startswith("to ") and spans["V"][:3] in {"giv", "gav"}
    )
    assert next(asc.sentences(EN.corpus, example["sent_id"])).metadata["text"] == example["text"]


def reviewed(lexicon):
    table = edited(sheet(lexicon), *GIVE_TO, decision="Accept", note='=check, "this"')
    table = edited(edited(table, *GIVE_TO, example=3, decision="yes"), "rain", "V", decision="reject")
    new = [
        {"verb": "Lend", "construction": "OBJ nsubj v"},
        {"verb": "lend", "construction": "nsubj V obj", "example": "I lend books."},
    ]
    return pd.concat([table, pd.DataFrame(new)]).fillna("")


def check_review(lexicon, table):
    items = exported(lexicon)
    assert ("rain", "V") not in items and items[GIVE_TO]["note"] == '=check, "this"'
    assert [one["text"] for one in items[GIVE_TO]["examples"]] == list(table[table.decision == "yes"].example)
    assert [one["text"] for one in items["lend", "nsubj V obj"]["examples"]] == ["I lend books."]
    assert set(exported(lexicon, accepted=True)) == {GIVE_TO, ("lend", "nsubj V obj")}
    return items


@pytest.mark.parametrize("ending", ["xlsx", "csv"])
def test_a_sheet_that_was_sorted_filtered_and_saved_again_loses_nothing(lexicon, cli, ending):
    table = reviewed(lexicon)
    shuffled = table[table.verb != "put"].sample(frac=1, random_state=0)[table.columns[::-1]].rename(columns=str.title)
    if ending == "xlsx":
        shuffled.to_excel("saved.xlsx", index=False, startrow=2)
        book = openpyxl.load_workbook("saved.xlsx")
        for cell in (cell for row in book.active.iter_rows() for cell in row if cell.data_type == "f"):
            cell.data_type = "s"
        book.save("saved.xlsx")
    else:
        shuffled.to_csv("saved.csv", index=False, sep=";", encoding="utf-8-sig", lineterminator="\r\n")
    assert "Applied 5 changes" in cli("lexicon", "apply", "en.sqlite", f"saved.{ending}").err
    assert lexicon.apply(f"saved.{ending}") == 0
    assert PUT_ON in check_review(lexicon, table)
    lexicon.export("gold.tsv", format="gold")
    assert asc.evaluate(asc.extract(EN.corpus), "gold.tsv").scores.loc[0, ["recalled", "gold"]].tolist() == [1, 2]


def test_a_rebuild_keeps_every_decision_and_reports_what_changed(lexicon, cli):
    table = reviewed(lexicon)
    lexicon.apply(table)
    ids = dict(query("SELECT id, construction FROM constructions"))
    other = write(
        "en_other.conllu",
        sentence("It//PRON/2/expl rains/rain/VERB/0/root") * 11 + sentence("I//PRON/2/nsubj sing//VERB/0/root") * 10,
    )
    changes = {
        (r["verb"], r["construction"]): (r["change"], r["decision"])
        for r in rows(cli("lexicon", "build", other, "-o", "en.sqlite").out)
    }
    assert (changes[GIVE_TO], changes["rain", "V"], changes["sing", "nsubj V"]) == (
        ("gone", "accept"),
        ("changed", "reject"),
        ("new", ""),
    )
    items = check_review(lexicon, table)
    assert not items[GIVE_TO]["found"] and PUT_ON not in items
    # A sheet from before the rebuild still serves, also for what is no longer found.
    assert lexicon.apply(edited(table, *PUT_ON, example=1, decision="accept")) == 1
    lexicon.build(EN.corpus, threshold=0.1)
    assert (
        check_review(lexicon, table)[GIVE_TO]["found"]
        and ids.items() <= dict(query("SELECT id, construction FROM constructions")).items()
    )


@pytest.mark.parametrize(("conflicts", "decision"), [("keep", "accept"), ("overwrite", "reject")])
def test_a_stale_sheet_never_overwrites_a_newer_decision_unnoticed(lexicon, conflicts, decision):
    old = sheet(lexicon)
    lexicon.apply(edited(old, *GIVE_TO, decision="accept"))
    assert lexicon.apply(old) == 0 and lexicon.apply(edited(old, *GIVE_TO, note="mine")) == 1
    stale = edited(edited(old, *GIVE_TO, decision="reject"), "rain", "V", decision="accept")
    with pytest.raises(asc.AscError, match=r"(?s)Nothing was applied.*the decision is now 'accept', and here 'reject'"):
        lexicon.apply(stale)
    assert query("SELECT decision, note FROM decisions") == [("accept", "mine")]
    lexicon.apply(stale, conflicts=conflicts)
    assert set(query("SELECT decision, note FROM decisions")) == {(decision, "mine"), ("accept", "")}


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"decision": "maybe"}, "'maybe' is no decision"),
        ({"construction": "V obj"}, "not that of its id"),
        ({"id": "c-0"}, "no id 'c-0'"),
        ({"id": "", "construction": "V dobj"}, "no relation"),
    ],
)
def test_a_sheet_with_a_mistake_changes_nothing(lexicon, cells, message):
    table = edited(reviewed(lexicon), "tell", "nsubj V iobj ccomp+that", **cells)
    before = lexicon.path.read_bytes()
    with pytest.raises(asc.AscError, match=rf"row \d+: .*{message}"):
        lexicon.apply(table)
    assert lexicon.path.read_bytes() == before


def test_a_sheet_with_work_in_it_is_not_overwritten(lexicon):
    edited(sheet(lexicon), *GIVE_TO, decision="accept").to_excel("sheet.xlsx", index=False)
    with pytest.raises(asc.AscError, match="has work that is not in the lexicon"):
        lexicon.review("sheet.xlsx")
    lexicon.apply("sheet.xlsx")
    assert list(sheet(lexicon).decision).count("accept") == 1


KILLED = """
import os, signal, sys, asc
from asc.lexicon.writing import Writer
Writer.examples = lambda self, table: self.database.execute("PRAGMA cache_size = 1").connection.execute(
    "UPDATE examples SET text = text || zeroblob(50000)") and os.kill(os.getpid(), signal.SIGKILL)
asc.Lexicon("en.sqlite").build(sys.argv[1], threshold=0.3)
"""


def test_a_kill_in_mid_build_loses_nothing(lexicon):
    lexicon.apply(table := reviewed(lexicon))
    before = check_review(lexicon, table)
    assert subprocess.run([sys.executable, "-c", KILLED, EN.corpus]).returncode == -signal.SIGKILL
    assert Path("en.sqlite-journal").exists() and check_review(lexicon, table) == before
    assert lexicon.build(EN.corpus).empty


def test_writers_at_once_lose_nothing(lexicon):
    table = sheet(lexicon)
    for verb in ("give", "tell", "send"):
        table.assign(decision=(table.verb == verb).map({True: "accept", False: ""})).to_csv(f"{verb}.csv", index=False)
    with closing(sqlite3.connect("en.sqlite", isolation_level=None)) as holder:
        holder.execute("BEGIN IMMEDIATE")
        processes = [started("lexicon", "apply", "en.sqlite", f"{verb}.csv") for verb in ("give", "tell", "send")]
        processes.append(started("lexicon", "build", EN.corpus, "-o", "en.sqlite"))
        processes[-1].stderr.readline()
    assert [(process.communicate(), process.returncode)[1] for process in processes] == [0] * 4
    assert query("SELECT count(*) FROM decisions") == [(table.verb.isin(["give", "tell", "send"]).sum(),)]


def test_a_named_construction_is_reviewed_rebuilt_and_exported_like_the_rest(lexicon, cli):
    request = "pattern { V [lemma=$verbs]; V -[iobj]-> R; V -[obj]-> T }"
    hits = asc.find_hits(EN.corpus, request, lists={"verbs": ["give", "send"]})
    hits.assign(label=["yes", "no", *[""] * (len(hits) - 2)]).to_csv("seeds.csv", index=False)
    options = ["-o", "en.sqlite", "--name", "Ditransitive", "--list", "verbs=verbs.txt"]
    write("verbs.txt", "give\nsend")
    assert (
        cli("lexicon", "add", EN.corpus, request, *options, "--definition", "Transfer", "--seeds", "seeds.csv").status
        == 0
    )
    assert "--replace" in cli("lexicon", "add", EN.corpus, "pattern { V -[iobj]-> R }", *options).err
    Path("verbs.txt").unlink()
    lexicon.apply(edited(sheet(lexicon), "", "Ditransitive", note="See Goldberg"))
    changes = lexicon.build(asc.Corpus(EN.corpus, where="genre=news,fiction"))
    item = exported(lexicon, accepted=True)["Ditransitive", "Ditransitive"]
    assert (item["definition"], item["note"], item["query"]) == ("Transfer", "See Goldberg", request)
    assert [one["sent_id"] for one in item["examples"]] == [hits.sent_id[0]]
    assert {one["lemma"] for one in item["slots"][0]["fillers"]} == {"give", "send"}
    assert changes[changes.construction == "Ditransitive"][["before", "now"]].values.tolist() == [
        [len(hits), item["count"]]
    ]


def test_other_files_and_later_versions_are_refused_and_left_alone(lexicon, cli):
    query("CREATE TABLE mine (x)", "other.sqlite")
    for path, message in (
        (write("notes.txt", "mine" * 100), "not a lexicon"),
        (Path("other.sqlite"), "not a lexicon"),
    ):
        before = path.read_bytes()
        assert message in cli("lexicon", "build", EN.corpus, "-o", path).err and path.read_bytes() == before
    assert "is in English ('en')" in cli("lexicon", "build", ET.corpus, "-o", "en.sqlite").err
    query("PRAGMA user_version = 2")
    assert "format version 2" in cli("lexicon", "export", "en.sqlite", "-o", "out.csv").err
    assert (
        "There is no lexicon" in cli("lexicon", "review", "none.sqlite", "-o", "a.xlsx").err
        and not Path("none.sqlite").exists()
    )


def test_a_lexicon_of_format_version_1_opens_whole():
    with closing(sqlite3.connect("old.sqlite")) as database:
        database.executescript((ROOT / "tests/data/version-1.sql").read_text(encoding="utf-8"))
    item = exported(asc.Lexicon("old.sqlite"), accepted=True)["viima", "nsubj V obj"]
    assert (item["note"], item["examples"][0]["text"], item["slots"][1]["fillers"][0]["lemma"]) == (
        "Checked",
        "Ta x",
        "kott",
    )


AWKWARD = "=A1<b>&\"'\x01😀"


def awkward_lexicon():
    lexicon = asc.Lexicon("odd.sqlite")
    corpus = write("a.conllu", sentence(f"{AWKWARD}//NOUN/2/nsubj {AWKWARD}//VERB/0/root x//NOUN/2/obj", AWKWARD))
    lexicon.build(corpus, min_clauses=0)
    lexicon.add(corpus, '[] "x"', name=AWKWARD, definition=AWKWARD)
    assert lexicon.apply(sheet(lexicon).assign(note=AWKWARD)) == 4
    for form, name in {
        "xlsx": "a.xlsx",
        "csv": "a.csv",
        "json": "a.json",
        "dmlex": "dmlex.json",
        "tei": "a.xml",
    }.items():
        lexicon.export(name, format=form)


def test_awkward_text_is_safe_in_every_format():
    awkward_lexicon()
    text = f"{AWKWARD} {AWKWARD} x"
    assert all(cell.data_type != "f" for row in openpyxl.load_workbook("a.xlsx").active.iter_rows() for cell in row)
    assert pd.read_csv("a.csv").examples[0] == "'" + text
    assert json.loads(Path("a.json").read_bytes())["entries"][0]["constructions"][0]["examples"][0]["text"] == text
    example = json.loads(Path("dmlex.json").read_bytes())["entries"][0]["senses"][0]["examples"][0]
    assert example["text"] == text and text[slice(*example["headwordMarkers"][0].values())] == AWKWARD
    quote = etree.parse("a.xml").find(".//{*}quote")
    assert "".join(quote.itertext()) == text.replace("\x01", "\ufffd") and quote[-1].text == "x"


def check_against_schemas():
    dmlex = json.loads(Path("dmlex.json").read_bytes())
    jsonschema.validate(dmlex, json.loads((DATA / "schemas/dmlex_no-crosslingual.schema.json").read_bytes()))
    assert {label for entry in dmlex["entries"] for sense in entry["senses"] for label in sense["labels"]} <= {
        one["tag"] for one in dmlex["labelTags"]
    }
    etree.RelaxNG(etree.parse(DATA / "schemas/TEILex0.rng")).assertValid(etree.parse("a.xml"))


@needs_data
def test_awkward_text_and_named_constructions_are_valid():
    awkward_lexicon()
    check_against_schemas()


@needs_data
@pytest.mark.parametrize(("corpus", "rules"), [("arguments/et", "et"), ("treebanks/en_ewt", "en")])
def test_whole_lexicons_are_valid(corpus, rules):
    lexicon = asc.Lexicon("a.sqlite")
    assert len(lexicon.build(DATA / f"{corpus}.conllu.gz", rules=rules)) > 500
    lexicon.export("dmlex.json", format="dmlex")
    lexicon.export("a.xml")
    check_against_schemas()


@pytest.mark.parametrize("work", ["column", "worksheet", "label"])
def test_a_sheet_with_work_that_cannot_be_applied_is_not_overwritten(lexicon, work):
    table = sheet(lexicon)
    cells = {"column": {"mine": "a thought"}, "label": {"label": "my own"}}.get(work, {})
    with pd.ExcelWriter("sheet.xlsx") as book:
        for name in ["first", "second"][: 1 + (work == "worksheet")]:
            table.assign(**cells).to_excel(book, sheet_name=name, index=False)
    with pytest.raises(asc.AscError, match="left as it is"):
        lexicon.review("sheet.xlsx")


def test_a_construction_that_is_added_with_its_example_is_accepted_too():
    (lexicon := asc.Lexicon("own.sqlite")).build(EN.corpus)
    write("new.csv", "verb,construction,example,decision,note,id,stamp\nnap,nsubj V,Cats nap.,,,,\n")
    lexicon.apply("new.csv")
    assert [one["text"] for one in exported(lexicon, accepted=True)["nap", "nsubj V"]["examples"]] == ["Cats nap."]


@pytest.mark.parametrize("name", ["sheet.xlsx", "sheet.csv", "judge.xlsx"])
def test_no_other_command_writes_over_a_review_sheet(cli, name):
    (lexicon := asc.Lexicon("own.sqlite")).build(EN.corpus)
    asc.mine_ngrams(EN.corpus, review=name) if "judge" in name else lexicon.review(name)
    before = Path(name).read_bytes()
    for words in (["lexicon", "export", "own.sqlite"], ["extract", EN.corpus], ["search", EN.corpus, "[]"]):
        assert "review sheet" in cli(*words, "-o", name).err
    assert Path(name).read_bytes() == before
