"""Every export is read back with a reader of its own format, and has each field of a fully edited entry."""

import codecs
import csv
import json
import logging
import re
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import jsonschema
import openpyxl
import pytest
from helpers import DATA, EN, ROOT, needs_data, rows, sentence, write
from lexicon_helpers import GIVE, GIVE_TO, pattern, query, sample_counter
from lxml import etree, html

import asc
from asc.defaults import EXPORTS
from asc.lexicon.editor import Editor
from asc.lexicon.exports.alphabet import Alphabet
from asc.lexicon.exports.exporting import ENDINGS, export_lexicon
from asc.lexicon.exports.printing import STYLE, entry_html
from asc.lexicon.exports.tei import valencies

FILES = {"xlsx": "a.xlsx", "csv": "a.csv", "json": "a.json", "dmlex": "a.dmlex", "tei": "a.xml", "html": "a.html"}
XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
HAND_OVER = "to hand over"
FEEL = "to make someone feel"
BEND = "to bend"
ENTRY_NOTE = "Irregular.\nSee gave."
SENSE_NOTE = "Literal.\nCompare pass."
PATTERN_NOTE = "Two objects.\nOr one."
EXAMPLE_NOTE = "Invented.\nCheck it."
OWN_EXAMPLE = "Noise gives me headaches."
AWKWARD = "=A1<b>&amp;\"']]>\x01😀{{x}}"


def export_all(path, folder=Path()):
    for form, name in FILES.items():
        export_lexicon(path, folder / name, form)


@pytest.fixture(scope="module")
def edited(built, tmp_path_factory):
    """A folder with every export of a lexicon in which "give" has three senses, with two patterns, one and none."""
    folder = tmp_path_factory.mktemp("exports")
    editor = Editor(Path(shutil.copy(built, folder / "en.sqlite")), "Annabel", sample_counter())
    double = pattern(editor, "give", GIVE)
    with_to = pattern(editor, "give", GIVE_TO)
    first = editor.add_sense(editor.entry("give"), HAND_OVER, [double, with_to])
    copied = editor.copy(editor.item(double.id), editor.add_sense(editor.entry("give"), FEEL))
    editor.add_sense(editor.entry("give"), BEND)
    editor.edit(editor.add_example(copied, OWN_EXAMPLE, source="Notebook 7"), note=EXAMPLE_NOTE)
    editor.edit(editor.entry("give"), note=ENTRY_NOTE)
    editor.edit(first, note=SENSE_NOTE)
    editor.edit(double, note=PATTERN_NOTE, decision="accept")
    editor.edit(double.slots[1], label="somebody", type="Human", role="beneficiary")
    editor.edit(double.examples[0], decision="accept")
    editor.edit(pattern(editor, "rain", "V"), decision="reject")
    editor.add_pattern(editor.entry("put"), "put sth into practice")
    asc.Lexicon(editor.path, editor="Annabel").add(EN.corpus, '"gave"', name="Past", definition="It is over")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ASC_CACHE", str(folder / ".cache"))
        export_all(editor.path, folder)
    return folder


@pytest.fixture(scope="module")
def give(edited):
    return asc.Lexicon(edited / "en.sqlite").entry("give")


def table(path):
    if path.suffix == ".csv":
        with open(path, encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))
    header, *body = openpyxl.load_workbook(path).active.values
    return [{name: "" if cell is None else str(cell) for name, cell in zip(header, row, strict=True)} for row in body]


def entries_in(path):
    return {entry["headword"]: entry for entry in json.loads(Path(path).read_bytes())["entries"]}


def exported(path, **options):
    export_lexicon(Path(path), Path("out.json"), **options)
    entries = entries_in("out.json")
    return {(name, one["construction"]): one for name in entries for one in entries[name]["constructions"]}


def texts(element, path):
    return ["".join(found.itertext()) for found in element.iterfind(path, {"": "http://www.tei-c.org/ns/1.0"})]


def printed(element):
    """Return the paragraphs and headings of some HTML as a reader sees them."""
    for line_break in element.iter("br"):
        line_break.text = "¶"
    return [" ".join(one.text_content().split()).replace("¶", "\n") for one in element.iter("h2", "h3", "p")]


def marked(example):
    return {span["role"]: example.text[span["start"] : span["end"]] for span in example.spans}


@pytest.mark.parametrize("form", ["xlsx", "csv"])
def test_a_table_has_the_whole_entry(edited, give, form):
    everything = table(edited / FILES[form])
    double, with_to, copied, bare = (row for row in everything if row["headword"] == "give")
    released = "verb expression_of construction label definition query decision note count share fillers examples"
    assert list(double)[:14] == [*released.split(), "sources", "id"]
    senses = [(row["sense"], row["definition"], row["construction"]) for row in (double, with_to, copied, bare)]
    assert senses == [("1", HAND_OVER, GIVE), ("1", HAND_OVER, GIVE_TO), ("2", FEEL, GIVE), ("3", BEND, "")]
    assert (double["entry_note"], double["sense_note"], double["note"]) == (ENTRY_NOTE, SENSE_NOTE, PATTERN_NOTE)
    assert (double["pos"], double["label"], double["tier"]) == ("verb", "give (somebody) sb/sth", "main")
    assert (double["clauses"], double["count"], double["shared"]) == ("30", "20", "20")
    assert float(double["share"]) == pytest.approx(20 / 30, abs=0.001)
    assert copied["frequency"] == "20 clauses (67%), all shared with another pattern"
    assert double["slots"].splitlines()[1] == "iobj: somebody; optional; type: Human; role: beneficiary"
    assert "iobj: (pronoun), boy" in double["fillers"] and "iobj: (pronoun) (9), boy (1)" in double["filler_counts"]
    example = give.patterns[0].examples[0]
    assert (double["examples"], double["sources"]) == (example.text, example.sent_id)
    assert dict(re.findall(r"⟦(\S+) (.*?)⟧", double["marked_examples"])) == marked(example)
    assert (copied["examples"], copied["sources"], copied["example_sources"]) == (OWN_EXAMPLE, "", "Notebook 7")
    assert copied["example_notes"] == f"1: {EXAMPLE_NOTE}"
    assert any(row["fixed"] == "[into practice]" for row in everything)
    assert any(re.search(r"proposed role: goal; variants: \w+ \d", row["slots"]) for row in everything)
    assert [everything[-1][name] for name in ("verb", "construction", "query")] == ["", "Past", '"gave"']


def test_json_has_the_whole_entry(edited, give):
    entries = entries_in(edited / "a.json")
    entry = entries["give"]
    double, with_to, copied = entry["constructions"]
    assert (entry["kind"], entry["verb"], entry["note"], entry["clauses"]) == ("verb", "give", ENTRY_NOTE, 30)
    assert [(one["number"], one["definition"], one["note"], one["constructions"]) for one in entry["senses"]] == [
        (1, HAND_OVER, SENSE_NOTE, [double["id"], with_to["id"]]),
        (2, FEEL, "", [copied["id"]]),
        (3, BEND, "", []),
    ]
    assert (double["sense"], double["definition"], double["note"]) == (give.senses[0].id, HAND_OVER, PATTERN_NOTE)
    assert [double[key] for key in ("found", "tier", "count", "shared")] == [True, "main", 20, 20]
    assert double["low"] < double["share"] < double["high"] and with_to["shared"] == 0
    slot = double["slots"][1]
    assert [slot[key] for key in ("label", "optional", "type", "role")] == ["somebody", True, "Human", "beneficiary"]
    assert [tuple(filler.values()) for filler in slot["fillers"]] == give.patterns[0].slots[1].fillers
    assert [one["spans"] for one in double["examples"]] == [give.patterns[0].examples[0].spans]
    own = [(one["text"], one["source"], one["sent_id"], one["note"]) for one in copied["examples"]]
    assert own == [(OWN_EXAMPLE, "Notebook 7", None, EXAMPLE_NOTE)]
    put = {one["fixed"]: one for one in entries["put"]["constructions"]}
    assert set(put) == {"", "[into practice]"} and put[""]["slots"][-1]["variants"]
    assert entries["Past"]["constructions"][0]["definition"] == "It is over"


def test_dmlex_has_the_whole_entry(edited, give):
    document = json.loads((edited / "a.dmlex").read_bytes())
    entries = entries_in(edited / "a.dmlex")
    first, double, with_to, copied, bare = entries["give"]["senses"]

    def defined(sense, kind=None):
        return "\n".join(one["text"] for one in sense["definitions"] if one.get("definitionType") == kind)

    assert (entries["give"]["partsOfSpeech"], entries["give"]["labels"]) == (["verb"], ENTRY_NOTE.splitlines())
    assert [defined(sense) for sense in (first, double, copied, bare)] == [HAND_OVER, "", FEEL, BEND]
    (members,) = (one["members"] for one in document["relations"] if one["type"] == "subsensing")
    assert [member["ref"] for member in members] == [first["id"], double["id"], with_to["id"]]
    assert (defined(first, "senseNote"), defined(double, "patternNote")) == (SENSE_NOTE, PATTERN_NOTE)
    assert (double["indicator"], double["labels"]) == ("give (somebody) sb/sth", [GIVE, "main"])
    assert defined(copied, "frequency") == "20 clauses (67%), all shared with another pattern"
    assert "iobj: somebody; optional; type: Human; role: beneficiary" in defined(double, "slot")
    assert "iobj: (pronoun) (9), boy (1)" in defined(double, "fillers")
    assert "into practice" in "".join(defined(sense, "fixed") for sense in entries["put"]["senses"])
    (example,) = double["examples"]
    markers = example["headwordMarkers"] + example["collocateMarkers"]
    spans = {one.get("labels", ["V"])[0]: example["text"][one["startIndex"] : one["endIndex"]] for one in markers}
    picked = give.patterns[0].examples[0]
    assert spans == marked(picked) and example["sourceElaboration"] == picked.sent_id
    (own,) = copied["examples"]
    assert (own["sourceElaboration"], own["labels"]) == ("Notebook 7", EXAMPLE_NOTE.splitlines())
    assert "sourceIdentity" not in own
    check_dmlex_rules(document)


def check_dmlex_rules(document):
    """Check what the specification asks for and its schema cannot."""

    def is_unique(items, key):
        return len({item[key] for item in items}) == len(items)

    labels = {one["tag"] for one in document["labelTags"]}
    kinds = {None, *(one["tag"] for one in document["definitionTypeTags"])}
    senses = [sense for entry in document["entries"] for sense in entry["senses"]]
    examples = [example for sense in senses for example in sense["examples"]]
    markers = [marker for example in examples for marker in example["collocateMarkers"]]
    ids = {item["id"] for item in document["entries"] + senses}
    assert is_unique(document["entries"] + senses, "id") and is_unique(document["labelTags"], "tag")
    assert len({(one["headword"], one.get("homographNumber")) for one in document["entries"]}) == len(ids) - len(senses)
    assert all(is_unique(entry["senses"], "indicator") for entry in document["entries"])
    assert all(is_unique(sense["definitions"], "text") and is_unique(sense["examples"], "text") for sense in senses)
    assert all(labels.issuperset(one.get("labels", [])) for one in document["entries"] + senses + examples + markers)
    assert all(member["ref"] in ids for relation in document["relations"] for member in relation["members"])
    for definition in (one for sense in senses for one in sense["definitions"]):
        assert definition.get("definitionType") in kinds and "\n" not in definition["text"]


def test_tei_has_the_whole_entry(edited, give):
    document = etree.parse(edited / "a.xml")
    (entry,) = (one for one in document.iterfind(".//{*}entry") if one.get(XML_ID) == give.id)
    first, copied, _ = entry.findall("{*}sense")
    double, with_to = first.findall("{*}sense")
    assert texts(entry, "form/orth") + texts(entry, "gramGrp/gram") + texts(entry, "note") == [
        "give",
        "verb",
        ENTRY_NOTE,
    ]
    assert [sense.get("n") for sense in entry.findall("{*}sense")] == ["1", "2", "3"]
    assert texts(entry, "sense/def") == [HAND_OVER, FEEL, BEND]
    assert (texts(first, "note"), texts(double, "note")[0]) == ([SENSE_NOTE], PATTERN_NOTE)
    assert texts(double, f"gramGrp/gram[@type='construction'][@norm='{GIVE}']") == ["give (somebody) sb/sth"]
    assert texts(double, "gramGrp/gram[@type='valency']") == ["transitive", "ditransitive"]
    assert texts(with_to, "gramGrp/gram[@type='government']") == ["sb/sth", "to sb/sth"]
    assert [(one.get("type"), one.get("subtype"), one.text) for one in double.iterfind(".//{*}gram[@n='iobj']")] == [
        ("government", "optional", "somebody"),
        ("semanticType", None, "Human"),
        ("semanticRole", None, "beneficiary"),
    ]
    assert texts(copied, "usg[@subtype='main']") == ["20 clauses (67%), all shared with another pattern"]
    assert texts(double, "note[@type='fillers']")[1].startswith("iobj: (pronoun) (9), boy (1)")
    example = give.patterns[0].examples[0]
    assert texts(double, "cit/*") == [example.text, example.sent_id]
    assert {one.get("n"): one.text for one in double.iterfind(".//{*}seg")} == marked(example)
    assert texts(copied, "cit/*") == [OWN_EXAMPLE, "Notebook 7", EXAMPLE_NOTE]
    assert texts(document, ".//gram[@type='collocate']") == ["into practice"]
    assert texts(document, ".//gram[@type='variants']") and texts(document, ".//note[@type='query']") == ['"gave"']


@pytest.mark.parametrize(
    ("construction", "expected"),
    [
        ("nsubj V obl+on", "intransitive"),
        ("nsubj V obj", "transitive"),
        ("nsubj V (obj)", "intransitive transitive"),
        ("nsubj V obj obj", "ditransitive"),
        ("nsubj V obj xcomp", "transitive"),
        ("nsubj V ccomp+that", ""),
        ("nsubj V iobj", ""),
    ],
)
def test_valency_is_given_only_where_the_objects_settle_it(construction, expected):
    assert valencies(construction) == expected.split()


def test_the_dictionary_has_the_whole_entry(edited, give):
    page = html.parse(edited / "a.html").getroot()
    entry = page.get_element_by_id(give.id)
    lines = printed(entry)
    example = give.patterns[0].examples[0]
    assert lines[:6] == [
        "give verb, 30 clauses",
        f"▸ {ENTRY_NOTE}",
        f"1 {HAND_OVER}",
        f"▸ {SENSE_NOTE}",
        "give (somebody) sb/sth 20 clauses (67%), all shared with another pattern",
        f"▸ {PATTERN_NOTE}",
    ]
    assert lines[7].startswith("somebody optional beneficiary [Human]: (pronoun) 9, boy, ")
    assert lines[9] == f"{example.text} ({example.sent_id})" and entry.findtext(".//i/b") == marked(example)["V"]
    assert f"2 {FEEL}" in lines and lines[-3:] == [f"{OWN_EXAMPLE} (Notebook 7)", f"▸ {EXAMPLE_NOTE}", f"3 {BEND}"]
    assert not re.search(r"nsubj|obl\+", page.body.text_content()) and "into practice" in page.body.text_content()
    index = {link.text: link.get("href") for link in page.find_class("index")[0].iter("a")}
    assert index == {name: f"#{one['id']}" for name, one in entries_in(edited / "a.json").items()}
    assert all(page.get_element_by_id(target[1:]) is not None for target in index.values())
    assert page.get("lang") == "en" and not page.xpath("//script | //link | //*[@src or @style]")


def test_the_dictionary_does_not_print_the_undecided_as_decided(edited, give):
    first, *others = give.senses
    lines = printed(html.fromstring(entry_html(replace(give, senses=[first], unsorted=others[0].patterns), "en")))
    assert [line[0] for line in lines if line[0].isdigit()] == ["1"]
    assert lines[lines.index("Other patterns") + 1].startswith(others[0].patterns[0].label)
    put = entry_html(asc.Lexicon(edited / "en.sqlite").entry("put"), "en")
    assert "goal?" in put and "Other patterns" not in put


def test_the_preview_is_what_is_printed(edited, give):
    assert entry_html(give, "en") in (edited / "a.html").read_text(encoding="utf-8")
    assert printed(html.fromstring(entry_html(asc.Lexicon(edited / "en.sqlite").entry("rain"), "en")))[1:] == []
    selectors = re.findall(r"([^{}]+)\{[^{}]*\}", re.sub(r"/\*.*?\*/", "", STYLE))
    assert all(one.strip().startswith(".printed") for group in selectors for one in group.split(","))


@pytest.mark.parametrize("form", FILES)
def test_no_export_has_a_path_an_editors_name_or_a_rejected_pattern(edited, form):
    path = edited / FILES[form]
    content = str(table(path)) if form == "xlsx" else path.read_text(encoding="utf-8")
    (signature,) = query("SELECT signature FROM builds WHERE id = 1", edited / "en.sqlite")[0]
    rejected = asc.Lexicon(edited / "en.sqlite").entry("rain").patterns[0].examples[0].text
    assert [text for text in (str(Path(EN.corpus).parent), "Annabel", signature, rejected) if text in content] == []


def test_every_format_has_its_endings():
    assert set(EXPORTS) == set(ENDINGS) == {*FILES, "gold"}


def test_only_what_is_meant_for_excel_has_a_byte_order_mark(anna, cli):
    cli("lexicon", "export", "en.sqlite", "-o", "a.csv")
    cli("lexicon", "export", "en.sqlite", "-o", "a.tsv")
    cli("extract", EN.corpus, "-o", "b.csv")
    cli("lexicon", "review", "en.sqlite", "-o", "sheet.csv")
    asc.mine_ngrams(EN.corpus, review="judge.csv")
    has_mark = {path.name: path.read_bytes().startswith(codecs.BOM_UTF8) for path in Path().glob("*sv")}
    assert has_mark == {"a.csv": True, "sheet.csv": True, "judge.csv": True, "a.tsv": False, "b.csv": False}


def test_accepted_keeps_what_was_sorted_into_a_sense_and_counts_the_rest(edited, caplog):
    caplog.set_level(logging.INFO, "asc")
    kept = exported(edited / "en.sqlite", accepted=True)
    assert [name for name, _ in kept] == ["give", "give", "put", "Past"]
    undecided = sum(not row["decision"] and row["id"] != "" for row in table(edited / "a.csv"))
    sorted_ones = sum(not one["decision"] for one in entries_in("out.json")["give"]["constructions"])
    assert sorted_ones and f"Kept {sorted_ones} undecided" in caplog.text
    assert f"Left out {undecided - sorted_ones} undecided patterns" in caplog.text


def test_a_gold_set_has_each_verb_and_construction_once(edited):
    export_lexicon(edited / "en.sqlite", Path("gold.tsv"), "gold")
    gold = [tuple(row.values()) for row in rows(Path("gold.tsv").read_text(encoding="utf-8"))]
    assert gold[:2] == [("give", GIVE), ("give", GIVE_TO)] and [verb for verb, _ in gold[2:]] == ["put"]
    assert asc.evaluate(asc.extract(EN.corpus), "gold.tsv").scores.loc[0, "recalled"] >= 2


def test_a_definition_outlives_its_patterns_but_not_a_named_construction(anna):
    double = pattern(anna, "give", GIVE)
    with_to = pattern(anna, "give", GIVE_TO)
    anna.add_sense(anna.entry("give"), "", [with_to])
    anna.add_sense(anna.entry("give"), HAND_OVER, [double])
    asc.Lexicon(anna.path).add(EN.corpus, '"gave"', name="Past", definition="It is over")
    for one in (double, with_to, *anna.entry("Past").patterns):
        anna.edit(one, decision="reject")
    exported(anna.path)
    entries = entries_in("out.json")
    assert [(one["number"], one["definition"]) for one in entries["give"]["senses"]] == [(1, HAND_OVER)]
    assert "Past" not in entries
    with pytest.raises(asc.AscError, match="no such constructions"):
        export_lexicon(anna.path, Path("gold.tsv"), "gold")


def test_an_export_for_print_points_to_html(anna):
    with pytest.raises(asc.AscError, match=r"Export to verbs\.html"):
        export_lexicon(anna.path, Path("verbs.PDF"))


def test_a_doubtful_proposal_is_left_out_with_a_warning(anna, caplog):
    own = pattern(anna, "give", GIVE)
    anna.edit(own, decision="accept")
    query(f"INSERT INTO doubts VALUES ('{pattern(anna, 'give', GIVE_TO).id}', '{own.id}')")
    assert [one for verb, one in exported(anna.path) if verb == "give"] == [GIVE]
    assert "Left out 1 proposal that may be" in caplog.text


def test_a_pattern_that_is_not_counted_is_told_from_one_that_is_not_found(anna):
    absent = anna.add_pattern(anna.entry("give"), "nsubj V obl+under!")
    anna.add_pattern(anna.entry("give"), "nsubj V obl+over!")
    query(f"DELETE FROM pattern_counts WHERE pattern = '{absent.id}'")
    export_lexicon(anna.path, Path("a.csv"))
    cells = {row["construction"]: (row["count"], row["frequency"]) for row in table(Path("a.csv"))}
    assert cells["nsubj V obl+under"] == ("", "not counted")
    assert cells["nsubj V obl+over"] == ("0", "no clause has just these slots")
    assert not any(exported(anna.path)["give", f"nsubj V obl+{word}"]["found"] for word in ("under", "over"))


def test_a_lexicon_of_format_version_1_is_exported_as_it_was():
    with closing(sqlite3.connect("old.sqlite")) as database:
        database.executescript((ROOT / "tests/data/version-1.sql").read_text(encoding="utf-8"))
    item = exported("old.sqlite", accepted=True)["viima", "nsubj V obj"]
    assert (item["note"], item["examples"][0]["text"], item["definition"]) == ("Checked", "Ta x", None)
    assert item["slots"][1]["fillers"][0]["lemma"] == "kott"


def lexicon_of(verbs, rules):
    corpus = "".join(sentence(f"x//NOUN/2/nsubj {verb}//VERB/0/root") for verb in verbs)
    lexicon = asc.Lexicon("own.sqlite")
    lexicon.build(write("own.conllu", corpus), rules=rules, min_clauses=0)
    return lexicon


def test_the_dictionary_is_in_its_languages_order_with_expressions_under_their_verb():
    lexicon = lexicon_of(["ütlema", "õppima", "zoomima", "tulema", "aitama", "ärkama", "bama"], "et")
    query("UPDATE entry_counts SET expression_of = 'tulema' WHERE verb = 'aitama'", "own.sqlite")
    query("UPDATE entry_counts SET expression_of = 'viima' WHERE verb = 'bama'", "own.sqlite")
    lexicon.edit(lexicon.entry("tulema"), headword="tulla")
    export_all(lexicon.path)
    page = html.parse("a.html").getroot()
    headings = " ".join(f"{one.tag}:{one.text.strip()}" for one in page.iter("h2", "h3"))
    assert headings == "h2:zoomima h2:tulla h3:aitama h2:viima h3:bama h2:õppima h2:ärkama h2:ütlema"
    assert printed(page.find_class("index")[0])[:3] == ["aitama under tulema", "bama under viima", "zoomima"]
    verb = lexicon.entry("tulla").id
    assert [one.get("target") for one in etree.parse("a.xml").iterfind(".//{*}xr/{*}ref")] == [f"#{verb}", None]
    assert [one["members"][0]["ref"] for one in json.loads(Path("a.dmlex").read_bytes())["relations"]] == [verb]


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("cs", "cítit čekat hrát chtít jít"),
        ("de", "achten Ähre ändern atmen"),
        ("sv", "vara åka äta öka"),
        ("es", "anular añadir apagar"),
        ("und", "écrire entrer été"),
    ],
)
def test_alphabetical_order(language, words):
    backwards = words.split()[::-1]
    assert sorted(backwards, key=Alphabet(language).key) == words.split()


def test_a_right_to_left_dictionary_says_so():
    lexicon_of(["כתב"], "he").export("a.html")
    (entry,) = html.parse("a.html").getroot().find_class("printed")
    assert (entry.get("lang"), entry.get("dir")) == ("he", "rtl")


def export_awkward_lexicon():
    """Every text that an editor or a corpus can give is awkward, and whatever can be repeated is."""
    lexicon = asc.Lexicon("odd.sqlite")
    corpus = write("a.conllu", sentence(f"{AWKWARD}//NOUN/2/nsubj {AWKWARD}//VERB/0/root x//NOUN/2/obj", AWKWARD))
    lexicon.build(corpus, min_clauses=0)
    (entry,) = lexicon.entries()
    (own,) = entry.patterns
    sense = lexicon.add_sense(entry, AWKWARD, [own])
    lexicon.edit(own, label=AWKWARD)
    lexicon.edit(own.slots[1], label=AWKWARD, type=AWKWARD)
    lexicon.edit(own.examples[0], decision="accept", source=AWKWARD)
    for item in (entry, sense, own, own.examples[0]):
        lexicon.edit(item, note=f"{AWKWARD}\n\nobj\n{AWKWARD}")
    lexicon.copy(lexicon.item(own.id), lexicon.add_sense(lexicon.item(entry.id), AWKWARD))
    lexicon.add(corpus, '[] "x"', name=f"{AWKWARD}!", definition=AWKWARD)
    export_all(lexicon.path)


def test_awkward_text_stays_text_in_every_format():
    export_awkward_lexicon()
    text = f"{AWKWARD} {AWKWARD} x"
    in_markup = text.replace("\x01", "\ufffd")
    assert all(cell.data_type != "f" for row in openpyxl.load_workbook("a.xlsx").active.iter_rows() for cell in row)
    row = table(Path("a.csv"))[0]
    assert (row["examples"], row["definition"]) == (f"'{text}", f"'{AWKWARD}")
    assert not any(cell.startswith("=") for cell in row.values())
    assert json.loads(Path("a.json").read_bytes())["entries"][0]["constructions"][0]["examples"][0]["text"] == text
    document = json.loads(Path("a.dmlex").read_bytes())
    check_dmlex_rules(document)
    example = document["entries"][0]["senses"][0]["examples"][0]
    assert example["text"] == text and text[slice(*example["headwordMarkers"][0].values())] == AWKWARD
    quote = etree.parse("a.xml").find(".//{*}quote")
    assert "".join(quote.itertext()) == in_markup and quote[-1].text == "x"
    page = html.parse("a.html").getroot()
    assert page.find(".//i").text_content() == in_markup
    assert "=A1<b>" not in Path("a.html").read_text(encoding="utf-8")


def check_against_schemas(folder=Path()):
    document = json.loads((folder / "a.dmlex").read_bytes())
    jsonschema.validate(document, json.loads((DATA / "schemas/dmlex_no-crosslingual.schema.json").read_bytes()))
    check_dmlex_rules(document)
    etree.RelaxNG(etree.parse(DATA / "schemas/TEILex0.rng")).assertValid(etree.parse(folder / "a.xml"))


@needs_data
def test_edited_and_awkward_entries_are_valid(edited):
    check_against_schemas(edited)
    export_awkward_lexicon()
    check_against_schemas()


@needs_data
def test_a_whole_lexicon_is_valid():
    lexicon = asc.Lexicon("a.sqlite")
    assert len(lexicon.build(DATA / "arguments/et.conllu.gz", rules="et")) > 500
    lexicon.export("a.dmlex")
    lexicon.export("a.xml")
    check_against_schemas()
