import os
import signal
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest
from helpers import ASC, EN, ET, ROOT, rows, sentence, started, wait_for, write

import asc
from asc.tables import read_table


@pytest.mark.parametrize("language", ["en", "et"])
def test_the_demo_extracts_and_scores(cli, language):
    run = cli("demo", "--lang", language)
    assert run.status == 0 and "nsubj V obj" in run.out and "precision" in run.out and "model-labelled" in run.out


@pytest.mark.parametrize("ending", ["csv", "tsv", "xlsx", "json", "parquet"])
def test_files_pipes_and_python_give_the_same_table(cli, ending):
    piped = rows(cli("extract", ET.corpus).out)
    assert cli("extract", ET.corpus, "-o", f"out.{ending}").out == ""
    columns = ["verb", "construction", "count", "clauses"]
    expected = [tuple(row[name] for name in columns) for row in piped]
    assert expected and read_table(f"out.{ending}", columns).select(columns).rows() == expected
    assert [tuple(map(str, row)) for row in asc.extract(ET.corpus)[columns].values] == expected


def test_the_run_says_which_rules_it_uses_and_how_many_verbs_are_rare(cli):
    run = cli("extract", EN.corpus, "--min-clauses", "12")
    assert "Rules: en" in run.err and "verbs with fewer than 12 clauses" in run.err
    assert min(int(row["clauses"]) for row in rows(run.out)) >= 12


def test_a_verb_asked_for_is_shown_however_rare_and_however_typed(cli):
    write("verbs.txt", "andma\n")
    typed = unicodedata.normalize("NFD", " Viima  läbi")
    run = cli("extract", ET.corpus, "--verb", typed, "--verbs", "verbs.txt", "--min-clauses", "999")
    assert {row["verb"] for row in rows(run.out)} == {"viima läbi", "andma"}


def test_an_absent_verb_gets_close_matches(cli):
    alone, with_other = (
        cli("extract", ET.corpus, "--verb", "viina"),
        cli("pairs", ET.corpus, "--verb", "viina", "--verb", "andma"),
    )
    assert (alone.status, with_other.status) == (1, 0)
    assert "Did you mean: viima" in alone.err and "Did you mean: viima" in with_other.err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--threshold", "5"], "Write 5% as 0.05"),
        (["--threshold", "nan"], "threshold"),
        (["--method", "best"], "bigram"),
        (["--rules", "xx"], "et-estnltk"),
        (["--verbs", "missing.txt"], "Cannot read missing.txt"),
        (["-o", "out.doc"], ".xlsx"),
        (["-o", "nowhere/out.csv"], "no folder"),
        (["--verbs", "verbs.csv", "-o", "./verbs.csv"], "also an input"),
        (["-o", "link.tsv"], "also an input"),
    ],
)
def test_a_bad_request_is_an_error_and_changes_nothing(cli, options, message):
    write("verbs.csv", "viima\n")
    Path("link.tsv").symlink_to(write("a.conllu", ET.corpus.read_bytes()))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    run = cli("extract", "a.conllu", *options)
    assert run.status == 1 and message in run.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_info_and_rules(cli):
    summary = {row["property"]: row["value"] for row in rows(cli("info", EN.corpus).out)}
    assert (summary["sentences"], summary["documents"], summary["rules"]) == ("150", "3", "en")
    assert "genre" in summary["metadata keys"]
    assert summary["parts by genre"] == "conversation, fiction, news"
    assert {"name": "et-estnltk", "extends": "et > universal"}.items() <= {
        r["name"]: r for r in rows(cli("rules").out)
    }["et-estnltk"].items()
    assert cli("rules", "et").out == (ROOT / "rules/et.toml").read_text(encoding="utf-8")


def test_a_terminal_gets_a_table_in_which_corpus_text_is_inert(cli, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    run = cli(
        "dependents", write("a.conllu", sentence("[red]:cat:\x1bc//VERB/0/root a//X/1/obj")), "--min-clauses", "1"
    )
    assert "[red]:cat:\ufffdc" in run.out and "\t" not in run.out


def test_help_imports_no_heavy_library():
    imported = subprocess.run([sys.executable, "-X", "importtime", *ASC[1:], "--help"], capture_output=True, text=True)
    assert "extract" in imported.stdout
    assert not {"polars", "pandas", "numpy"} & {line.rpartition("|")[2].strip() for line in imported.stderr.split("\n")}


def test_a_closed_pipe_and_an_ascii_locale_give_no_traceback():
    ascii_only = {**os.environ, "PYTHONIOENCODING": "ascii"}
    assert (
        "sõltuma" in subprocess.run([*ASC, "extract", ET.corpus], capture_output=True, env=ascii_only).stdout.decode()
    )
    assert subprocess.run([*ASC, "demo", "--lang", "et"], capture_output=True, env=ascii_only).returncode == 0
    with subprocess.Popen([*ASC, "pairs", ET.corpus], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert b"Error" not in process.stderr.read() and process.wait() == 141


@pytest.mark.parametrize("closed", ["<&-", ">&-", "2>&-", "2>&1 | true"])
def test_a_file_is_written_whatever_stream_is_closed(closed):
    subprocess.run(["sh", "-c", f'"$@" {closed}', "sh", *ASC, "extract", ET.corpus, "-o", "out.tsv"], check=True)
    assert len(read_table("out.tsv", ["verb"])) == len(asc.extract(ET.corpus))


def test_a_word_that_the_locale_cannot_read_is_refused_and_not_searched_for(cli):
    for words in (["search", ET.corpus, '[lemma="v\udcc3\udcb5ti"]'], ["extract", ET.corpus, "--verb", "r\udce4"]):
        assert "terminal's encoding" in cli(*words).err


def test_an_output_that_is_no_ordinary_file_is_refused(cli):
    os.mkfifo("pipe.xlsx"), os.mkdir("folder.xlsx"), os.symlink("loop.xlsx", "loop.xlsx")
    cli("lexicon", "build", ET.corpus, "-o", "own.sqlite")
    for name in ("pipe.xlsx", "folder.xlsx", "loop.xlsx"):
        for words in (["extract", ET.corpus], ["lexicon", "review", "own.sqlite"], ["lexicon", "build", ET.corpus]):
            assert cli(*words, "-o", name).err.splitlines()[-1].startswith(f"Error: Cannot write {name}")


@pytest.mark.parametrize("width", [24, 40, 70, 200])
def test_a_narrow_terminal_breaks_no_word_or_number(cli, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    shown, found = cli("demo").out.partition("The sample is")[0], asc.extract(EN.corpus, tiers="main")
    assert max(map(len, shown.splitlines())) <= width
    words = [*" ".join(found["construction"]).split(), *(f"{number:.3f}" for number in found["share"])]
    assert set(words) <= set(shown.split())


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_no_file(stop, tmp_path):
    with started("extract", "-", "-o", "out.tsv", TMPDIR=str(tmp_path)) as process:
        wait_for(lambda: list(tmp_path.glob("asc-*/stdin")), process)
        process.send_signal(stop)
        process.wait(20)  # With standard input still open.
        assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == 128 + stop and not list(tmp_path.iterdir())


def test_the_python_twins_of_ranking_vectors_and_clusters():
    query = "pattern { V -[obj]-> N }"
    hits = asc.find_hits(EN.corpus, query)
    labels = hits.assign(label=hits["V.lemma"] == "give")
    ranked = asc.find_hits(EN.corpus, query, seeds=labels[labels.label][:3])
    before, after = (
        asc.evaluate_ranking(table.drop(columns="label", errors="ignore"), labels).score[0] for table in (hits, ranked)
    )
    assert after > before and asc.evaluate_seeds(EN.corpus, query, labels, draws=3)["mean"][0] > before
    asc.learn_vectors(EN.corpus, "words.vec", dimensions=10)
    groups = asc.cluster(EN.corpus, "obj", vectors="words.vec", min_count=1, min_headword=1, headwords="give")
    assert set(groups.headword) == {"give"}
    assert 1 in asc.evaluate_clusters(groups, groups.rename(columns={"cluster": "group"})).values
