"""The workbench's index of a text lasts from one start to the next, and is never another text's."""

import gc
import io
import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from helpers import ET, sentence, write

import asc
from asc.constructions.table.reading import Reader
from asc.corpus.index import keeping
from asc.corpus.index.keeping import in_memory
from asc.corpus.showing import corpus_text
from asc.errors import CorpusError

INDEXES = Path(".cache/indexes")
CAT = sentence("Kass//NOUN/2/nsubj magab//VERB/0/root", "a")


def served(source, **settings):
    return b"".join(corpus_text(in_memory(asc.Corpus(source, **settings)))).decode()


def kept():
    return sorted(INDEXES.glob("*/corpus.asc/data-*"))


def test_a_second_start_uses_the_first_ones_index_which_is_private():
    assert served(write("a.conllu", CAT)) == CAT
    (first,) = kept()
    assert served(write("a.conllu", CAT)) == CAT
    assert kept() == [first]
    assert stat.S_IMODE(INDEXES.stat().st_mode) == 0o700


def test_a_change_that_keeps_size_and_time_is_seen():
    path = write("a.conllu", CAT)
    before = path.stat()
    served(path)
    write(path, CAT.replace("Kass", "Karu"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "Karu" in served(path)


def test_a_part_of_a_text_is_not_taken_for_the_whole():
    path = write("a.conllu", f"# genre = news\n{CAT}{CAT}")
    assert served(path, where="genre=news").count("sent_id") == 1
    assert served(path, drop_repeats=True).count("sent_id") == 1
    assert served(path).count("sent_id") == 2


def test_a_text_that_changes_while_it_is_indexed_leaves_no_index(monkeypatch):
    path = write("a.conllu", CAT)
    key = keeping._key
    monkeypatch.setattr(keeping, "_key", lambda corpus: [key(corpus), write(path, CAT * 2)][0])
    with pytest.raises(CorpusError, match="was changed"):
        served(path)
    assert kept() == []


def test_a_damaged_index_is_made_again():
    served(write("a.conllu", CAT))
    words = kept()[0] / "000000.words.parquet"
    words.write_bytes(bytes(words.stat().st_size))
    assert served("a.conllu") == CAT


def test_a_stream_is_not_kept_and_a_cache_that_cannot_be_written_does_no_harm():
    assert served(io.StringIO(CAT)) == CAT
    assert not INDEXES.exists()
    write(INDEXES, "a file in the folder's place")
    assert served(write("a.conllu", CAT)) == CAT


def test_old_indexes_are_dropped_unless_they_are_in_use():
    running = in_memory(asc.Corpus(write("first.conllu", CAT)))
    (first,) = kept()
    os.utime(first.parents[1], (0, 0))
    for number in range(keeping.KEPT_INDEXES + 3):
        served(write(f"{number}.conllu", CAT))
        gc.collect()
    assert len(kept()) <= keeping.KEPT_INDEXES + 1
    assert b"".join(corpus_text(running)).decode() == CAT
    del running
    gc.collect()
    for folder in INDEXES.iterdir():
        os.utime(folder, (0, 0))
    served("first.conllu")
    assert kept() == [first]


def test_servers_that_start_together_share_one_index():
    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(served, [ET.corpus] * 3)) == {ET.corpus.read_text(encoding="utf-8")}
    assert len(kept()) == 1


@pytest.mark.parametrize("last_step", ["None", "publish(*paths)"])
def test_a_server_that_is_killed_while_indexing_leaves_nothing_in_the_way(last_step):
    write("a.conllu", CAT)
    program = f"""if True:
        import os, asc
        from asc.corpus.index import building, keeping
        publish = building._publish
        building._publish = lambda *paths: [{last_step}, os._exit(9)]
        keeping.in_memory(asc.Corpus("a.conllu"))
    """
    assert subprocess.run([sys.executable, "-c", program]).returncode == 9
    assert any(INDEXES.glob("*/.corpus.asc.part"))
    assert served("a.conllu") == CAT
    gc.collect()
    assert len(kept()) == 1
    assert list(INDEXES.glob("*/.*")) == []


def test_a_new_index_has_its_clauses_and_words_its_notes_for_either_interface(cli, monkeypatch, caplog):
    text = Path(asc.sample("en").corpus).read_text(encoding="utf-8")
    Path("twice.conllu").write_text(text + text, encoding="utf-8")
    expected = asc.extract("twice.conllu")
    assert cli("index", "twice.conllu", "-o", "a.asc").err.count("repeated sentences") == 1

    monkeypatch.setattr(Reader, "read", lambda self: pytest.fail("the clauses were read again"))
    assert "use --drop-repeats" in cli("extract", "a.asc").err
    caplog.clear()
    assert asc.extract("a.asc").equals(expected)
    assert "use the setting drop_repeats=True" in caplog.text
