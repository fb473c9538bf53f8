"""`asc parse`: reading raw text, and parsing it with tiny models in the real Stanza. Nothing is downloaded."""

import bz2
import gzip
import hashlib
import io
import json
import lzma
import multiprocessing
import os
import re
import shutil
import signal
import subprocess
import sys
import textwrap
import threading
import unicodedata
from concurrent.futures import ProcessPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path

import conllu
import pytest
from helpers import ROOT, sentence, started, wait_for, write
from hypothesis import given
from hypothesis import strategies as st

from asc.acquire import pipeline, texts
from asc.acquire.parsing import parse
from asc.acquire.texts import batches, find_texts
from asc.errors import AscError

SENTENCES = re.findall(r"^# text = (.*)", (ROOT / "gold/en_sample.conllu").read_text(encoding="utf-8"), re.MULTILINE)
STORY = "\n\n".join(" ".join(SENTENCES[at : at + 4]) for at in range(0, 100, 4))
CLEAN = "Tõnu sõi leiba.\nTa jõi\nvett.\n\nÖö tuli.\n"


@pytest.fixture(scope="session")
def models(tmp_path_factory):
    """A folder of tiny models, trained once for all of pytest's workers."""
    if not find_spec("stanza"):
        pytest.skip("Stanza is not installed: it comes with the extra 'parse'")
    from filelock import FileLock

    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "tiny-models"
    with FileLock(f"{folder}.lock"):
        if not (folder / "resources.json").exists():
            subprocess.run([sys.executable, ROOT / "tests/tiny_models.py", folder], check=True, timeout=240)
    return folder


@pytest.fixture
def parsed_batches(monkeypatch):
    """The batches that go through Stanza in this process."""
    seen, call = [], pipeline.Parser.__call__
    monkeypatch.setattr(pipeline.Parser, "__call__", lambda parser, batch: seen.append(batch) or call(parser, batch))
    return seen


def passages(source, lines="wrapped"):
    return [passage for batch in batches(find_texts(source, Path), lines, 100) for passage in batch]


def read(path="out.conllu"):
    return conllu.parse(Path(path).read_text(encoding="utf-8"))


def kept():
    return list(Path(".cache/parsing").glob("*.json.gz"))


def spelt(tree):
    """Return the text that a sentence's tokens make."""
    covered = {n for word in tree if isinstance(word["id"], tuple) for n in range(word["id"][0], word["id"][2] + 1)}
    tokens = [word for word in tree if word["id"] not in covered]
    return "".join(word["form"] + ("" if word["misc"] == {"SpaceAfter": "No"} else " ") for word in tokens)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("wrapped", [("Tõnu sõi leiba. Ta jõi vett.", True), ("Öö tuli.", True)]),
        ("paragraphs", [("Tõnu sõi leiba.", True), ("Ta jõi", True), ("vett.", True), ("Öö tuli.", True)]),
        ("sentences", [("Tõnu sõi leiba.", True), ("Ta jõi", False), ("vett.", False), ("Öö tuli.", True)]),
    ],
)
def test_lines_make_paragraphs(lines, expected):
    assert [passage[1:] for passage in passages(write("a.txt", CLEAN), lines)] == expected


FORMS = {
    "bom": "\ufeff" + CLEAN.replace("\n\n", "\n\ufeff\n\ufeff"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "nfd": unicodedata.normalize("NFD", CLEAN),
    "spaces": "\n\n " + CLEAN.replace(" ", " \t\xa0").replace("\n\n", "\n \n\n").rstrip(),
    "invisible": CLEAN.replace("leiba", "lei\xadba\x1a"),
    "gzip": gzip.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("form", FORMS)
def test_other_forms_of_a_text_give_the_clean_result(form):
    assert passages(write("other/a.txt", FORMS[form])) == passages(write("a.txt", CLEAN))


def test_standard_input_is_a_text(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(b"Rain fell."))))
    assert passages("-") == [("stdin", "Rain fell.", True)]


def test_every_file_of_a_folder_or_glob_gets_an_id_of_its_own():
    for name in ["a b.txt", "a_b.txt", "notes.md", "sub/[ö].TXT", ".hidden/c.txt"]:
        write(f"texts/{name}", "Rain fell.")
    write("texts/a_b.txt.gz", gzip.compress(b"Rain fell."))
    assert list(find_texts(["texts", "texts/a_*"], Path)) == ["a_b", "a_b_2", "a_b_3", "sub_[ö]"]
    assert list(find_texts("texts/*.md", Path)) == ["notes.md"]


def test_a_huge_paragraph_is_cut_at_the_ends_of_sentences():
    text = " ".join(["The rain fell on the town."] * 3000)
    parts = passages(write("a.txt", text))
    assert " ".join(part.text for part in parts) == text
    assert all(len(part.text) <= texts.PASSAGE_CHARACTERS and part.text.endswith(".") for part in parts)
    assert [part.opens for part in parts] == [True] + [False] * (len(parts) - 1)


@given(st.lists(st.text("aõ.", min_size=1, max_size=30), min_size=1, max_size=60), st.integers(1, 200))
def test_cuts_lose_nothing_and_do_not_depend_on_wrapping_or_accents(words, width):
    text = " ".join(words)
    wrapped = unicodedata.normalize("NFD", textwrap.fill(text, width, break_long_words=False))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(texts, "PASSAGE_CHARACTERS", 12)
        parts = passages(write("a.txt", text))
        assert passages(write("a.txt", wrapped)) == parts
    assert "".join(part.text for part in parts).replace(" ", "") == "".join(words)
    assert all(0 < len(part.text) <= 12 for part in parts)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b" \n\n", "b.txt is empty"),
        ("Fine.\nTõnu".encode("latin-1"), "b.txt, line 2: the text is not UTF-8"),
        ("Rain fell.".encode("utf-16-le"), "not UTF-8"),
        (gzip.compress(STORY.encode())[:-20], "cut off"),
        (sentence("Rain//NOUN/0/root", "s1"), "CoNLL-U already"),
    ],
    ids=["empty", "latin-1", "utf-16", "cut off", "conllu"],
)
def test_a_bad_text_stops_the_run_before_the_models_are_looked_for(cli, content, message):
    files = write("a.txt", STORY), write("b.txt", content)
    run = cli("parse", *files, "--lang", "en", "--model-dir", "none", "-o", "out.conllu")
    assert run.status == 1 and message in run.err and not Path("out.conllu").exists()


@pytest.mark.parametrize(
    ("source", "output", "message"),
    [
        ("missing*", "out.conllu", "Nothing matches"),
        ("other", "out.conllu", "no .txt files"),
        ("texts", "texts/a.txt", "also an input"),
        ("texts", "other", "not an ordinary file"),
        ("texts", "missing/out.conllu", "no folder"),
    ],
)
def test_a_bad_path_is_an_error(cli, source, output, message):
    write("texts/a.txt", CLEAN), write("other/a.md", CLEAN)
    assert message in cli("parse", source, "--lang", "en", "--model-dir", "none", "-o", output).err
    assert Path("texts/a.txt").read_text(encoding="utf-8") == CLEAN


def test_without_stanza_the_error_names_the_extra(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "stanza", None)
    assert ".[parse]" in cli("parse", write("a.txt", CLEAN), "--lang", "en", "-o", "out.conllu").err


def test_the_output_is_conllu_with_ids_documents_paragraphs_and_all_the_text(models, cli):
    write("texts/a.txt", STORY), write("texts/b.txt", "# Tõnu didn't\ncome.\n\n1 | 2 = _")
    run = cli("parse", "texts", "--lang", "English", "--model-dir", models, "--batch-size", 2000, "-o", "out.conllu")
    assert run.status == 0 and not run.out and not kept()
    trees = read()
    ids = [tree.metadata["sent_id"] for tree in trees]
    second = ids.index("b-1")
    assert ids == [f"a-{n + 1}" for n in range(second)] + [f"b-{n + 1}" for n in range(len(ids) - second)]
    assert [at for at, tree in enumerate(trees) if "newdoc id" in tree.metadata] == [0, second]
    assert sum("newpar" in tree.metadata for tree in trees) == 27
    assert all(spelt(tree).strip() == tree.metadata["text"] for tree in trees)
    assert "".join(map(spelt, trees)) == " ".join(STORY.split()) + " # Tõnu didn't come. 1 | 2 = _ "
    assert any(isinstance(word["id"], tuple) for tree in trees for word in tree)
    assert [tree.metadata.get("language") for tree in (trees[0], trees[second])] == ["en", "en"]
    run = cli("extract", "out.conllu", "--strict")
    assert run.status == 0 and "Rules: en (English), going by the metadata." in run.err


def test_the_output_is_compressed_by_its_ending_and_the_same_on_every_run(models):
    plain, packed = (parse(write("a.txt", SENTENCES[0]), "en", name, models) for name in ["a.conllu", "a.conllu.gz"])
    assert gzip.decompress(packed.read_bytes()) == plain.read_bytes()


def test_lines_can_be_taken_as_sentences(models):
    lines = [" ".join(SENTENCES[:3]), "no full stop", SENTENCES[3]]
    parse(write("a.txt", "\n".join(lines)), "en", "out.conllu", models, lines="sentences")
    assert [tree.metadata["text"] for tree in read()] == lines


def test_an_endless_sentence_is_cut_and_an_endless_word_is_kept(models):
    text = "the fire " * 400 + "http://example.org/" + "a" * 1200
    parse(write("a.txt", text), "en", "out.conllu", models, lines="sentences")
    assert "".join(map(spelt, trees := read())).strip() == text
    assert len(trees) > 1 and max(map(len, trees)) <= pipeline.MAX_TOKENS


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_a_run_killed_midway_keeps_its_batches_and_a_rerun_completes(models, cli, parsed_batches, number):
    words = ["parse", write("a.txt", STORY), "--lang", "en", "--model-dir", models, "--batch-size", 1, "--force", "-o"]
    write("out.conllu", "old")
    with started(*words, "out.conllu") as process:
        wait_for(lambda: len(kept()) >= 2, process)
        process.send_signal(number)
        assert b"Traceback" not in process.communicate(timeout=60)[1]
    assert Path("out.conllu").read_text() == "old" and sorted(os.listdir()) == [".cache", "a.txt", "out.conllu"]
    left = 25 - len(kept())
    assert "Resuming" in cli(*words, "out.conllu").err
    assert len(parsed_batches) == left and not kept()
    cli(*words, "whole.conllu")
    assert Path("out.conllu").read_bytes() == Path("whole.conllu").read_bytes()


@pytest.mark.parametrize(("change", "again"), [("name", 0), ("text", 1), ("damage", 1), ("lines", 3), ("model", 3)])
def test_a_kept_batch_is_used_only_if_whole_and_of_the_same_text_and_settings(
    models, monkeypatch, parsed_batches, change, again
):
    text, folder = "\n\n".join(SENTENCES[:3]), shutil.copytree(models, "models")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("asc.acquire.parsing.write_corpus", lambda *details: 1 / 0)
        parse(write("a.txt", text), "en", "first.conllu", models, batch_size=1)
    if change == "damage":
        write(kept()[0], kept()[0].read_bytes()[:-3])
    if change == "model":
        import torch

        torch.save({**torch.load(path := "models/en/lemma/tiny.pt"), "note": "changed"}, path)
    parsed_batches.clear()
    source = write("b.txt", text + " Yes." if change == "text" else text)
    parse(source, "en", "out.conllu", folder, batch_size=1, lines="sentences" if change == "lines" else "wrapped")
    assert len(parsed_batches) == again and read()[0].metadata["sent_id"] == "b-1"


def test_dask_workers_give_the_local_result(models, parsed_batches):
    distributed = pytest.importorskip("distributed")
    source = write("a.txt", STORY)
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(**options) as cluster:
        remote = parse(source, "en", "remote.conllu", models, cluster.scheduler_address, batch_size=1000)
    assert not parsed_batches
    assert remote.read_bytes() == parse(source, "en", "local.conllu", models, batch_size=1000).read_bytes()


@pytest.mark.parametrize(
    ("file", "content", "options", "message"),
    [
        ("resources.json", None, [], "Give a folder of Stanza's models"),
        ("resources.json", "[", [], "does not list the models"),
        ("en/pos/tiny.pt", None, [], "Cannot read the pos model"),
        ("en/pos/tiny.pt", "rubbish", [], "cannot load the models"),
        ("other", "", ["--lang", "et"], "It lists parsers for: en."),
        ("other", "", ["--package", "large"], "The packages are: default"),
    ],
)
def test_a_missing_or_damaged_model_is_an_error(models, cli, file, content, options, message):
    path = Path(shutil.copytree(models, "models"), file)
    path.unlink() if content is None else write(path, content)
    run = cli("parse", write("a.txt", CLEAN), "--lang", "en", "--model-dir", "models", "-o", "out.conllu", *options)
    assert run.status == 1 and message in run.err and not Path("out.conllu").exists()


@pytest.fixture
def downloads(models, monkeypatch):
    """Stanza's own download logic, with each request answered from the tiny models. Lists the files asked for."""
    asked, listing = [], {**json.loads((models / "resources.json").read_bytes()), "url": "tiny/{lang}/{filename}"}
    listing |= {
        "bn": {"lang_name": "Bengali", "pretrain": {"fasttext": {}}},
        "my": {"lang_name": "Myanmar", "tokenize": {"alt": {}}, "packages": {"default": {"tokenize": "alt"}}},
    }
    listing["en"]["packages"]["plain"] = listing["en"]["packages"]["default"] | {"lemma": "identity"}

    def download_file(url, path, *details):
        asked.append(url)
        write(path, json.dumps(listing) if url.endswith(".json") else (models / url.removeprefix("tiny/")).read_bytes())

    monkeypatch.setattr("stanza.resources.common.download_file", download_file)
    return asked


def test_models_are_downloaded_once_and_again_when_damaged(downloads):
    source = write("a.txt", SENTENCES[0])
    for _ in range(2):
        parse(source, "en", "out.conllu")
    assert len(downloads) == 6
    write(next(Path(".cache").rglob("pos/tiny.pt")), "half")
    parse(source, "en", "out.conllu")
    assert downloads[7:] == ["tiny/en/pos/tiny.pt"]


def test_an_unknown_language_is_told_from_a_failed_download(downloads, monkeypatch):
    def offline(*details):
        raise ConnectionError("No route to host")

    with pytest.raises(AscError, match="Did you mean: english"):
        parse(write("a.txt", CLEAN), "englsh", "out.conllu")
    monkeypatch.setattr("stanza.resources.common.download_file", offline)
    with pytest.raises(AscError, match=r"Cannot download .* No route to host.*setting 'model_dir'"):
        parse("a.txt", "en", "out.conllu")
    with pytest.raises(AscError, match="no dependency parser for 'bn'"):
        parse("a.txt", "bn", "out.conllu")


@pytest.mark.parametrize(
    ("lang", "package", "message"),
    [
        ("bn", "default", r"no dependency parser for 'bn' \(Bengali\). It lists parsers for: en"),
        ("my", "default", "no dependency parser for 'my'"),
        ("en", "acurate", "The packages are: default"),
    ],
)
def test_what_stanza_does_not_offer_is_named_and_no_model_is_downloaded(downloads, lang, package, message):
    with pytest.raises(AscError, match=message):
        parse(write("a.txt", CLEAN), lang, "out.conllu", package=package)
    assert len(downloads) == 1


def test_a_package_whose_lemmas_are_the_forms_has_no_lemmatiser_to_download(downloads):
    parse(write("a.txt", "rains fell"), "en", "out.conllu", package="plain")
    assert all(word["lemma"] == word["form"] for word in read()[0])


@pytest.fixture
def hub(models, monkeypatch):
    """A local server in the place of Hugging Face and of Stanza's list. It notes what other processes have `asked`."""
    pytest.importorskip("transformers")
    url = "https://huggingface.co/tiny/stanza/resolve/main/{lang}/{filename}"
    listing = json.dumps({**json.loads((models / "resources.json").read_bytes()), "url": url}).encode()
    files = {f"/tiny/stanza/resolve/main/{path.relative_to(models)}": path for path in models.glob("en/*/*.pt")}
    files |= {f"/tiny/encoder/resolve/main/{path.name}": path for path in models.glob("hub/tiny/encoder/*")}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            data = files[self.path].read_bytes() if self.path in files else b""
            if self.path.startswith("/resources_"):
                data = listing
            self.send_response(200 if data else 404)
            self.send_header("Content-Length", len(data))
            self.send_header("ETag", hashlib.sha1(data).hexdigest())
            self.send_header("X-Repo-Commit", "0" * 40)
            if not data:
                self.send_header("X-Error-Code", "EntryNotFound")
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(data)

        do_HEAD = do_GET

        def log_message(self, *details):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for name in ("HF_ENDPOINT", "STANZA_RESOURCES_URL"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{server.server_port}")
        for name in ("HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_TOKEN"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("HF_HOME", str(Path("hf").absolute()))
        yield server
        server.shutdown()


def test_a_new_machine_fetches_the_transformer_keeps_each_model_once_and_then_needs_no_network(models, hub):
    # Hugging Face reads its address on import. Each run is a new process, forked from one that has done the imports.
    forking = multiprocessing.get_context("forkserver")
    forking.set_forkserver_preload(["stanza", "transformers.models.bert.modeling_bert", "asc.acquire.parsing"])

    def run(output, model_dir=None):
        with ProcessPoolExecutor(1, forking) as process:
            source = write("a.txt", SENTENCES[0])
            return process.submit(parse, source, "en", output, model_dir, package="default_accurate").result()

    with pytest.raises(AscError, match="hf download tiny/encoder"):
        run("local.conllu", models)
    first = run("first.conllu")
    assert [path.name for path in Path("hf/hub").glob("models--*")] == ["models--tiny--encoder"]
    assert len(list(Path().rglob("transformer.pt"))) == 1

    hub.asked.clear()
    assert read(run("second.conllu")) == read(first)
    assert hub.asked == []

    shutil.rmtree("hf/hub")
    assert read(run("third.conllu")) == read(first)
