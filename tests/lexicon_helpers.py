"""A lexicon of the English sample for each test, and short ways to look into one."""

import shutil
import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path

import pytest
from helpers import EN

import asc
from asc.lexicon.editor import Editor
from asc.lexicon.evidence.counting import EntryCounter

GIVE = "nsubj V (iobj) obj"
GIVE_TO = "nsubj V obj obl+to"


@cache
def sample_counter():
    return EntryCounter(asc.Corpus(EN.corpus))


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    path = tmp_path_factory.mktemp("lexicon") / "en.sqlite"
    asc.Lexicon(path).build(EN.corpus)
    return path


@pytest.fixture
def anna(built):
    return Editor(Path(shutil.copy(built, "en.sqlite")), "Anna", sample_counter())


@pytest.fixture
def ben(anna):
    return Editor(anna.path, "Ben", sample_counter())


def pattern(editor, verb, construction):
    (found,) = (one for one in editor.entry(verb).patterns if one.construction == construction)
    return found


def counts(editor, verb):
    return {one.construction: one.count for one in editor.entry(verb).patterns}


def query(sql, path="en.sqlite"):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(sql).fetchall()
