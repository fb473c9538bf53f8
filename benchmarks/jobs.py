"""Time every command and its Python twin on one corpus, from its text."""

import json
import sys
from pathlib import Path

from timing import ASC, timed

import asc

OBJECTS = "pattern { V [upos=VERB]; V -[obj]-> O }"
# A command's words after `asc`, and its twin. Later jobs read what earlier ones wrote.
JOBS = {
    "info": ("info {corpus}", "info(corpus)"),
    "index": ("index {corpus} -o index.asc", "index(corpus, 'index.asc')"),
    "show": ("show {corpus} {sent_id} --draw", "sentences(corpus, sent_id).__next__()"),
    "extract": ("extract {corpus} -o found.tsv", "extract(corpus)"),
    "extract --method bigram": ("extract {corpus} --method bigram", "extract(corpus, method='bigram')"),
    "extract --pos noun": ("extract {corpus} --pos noun", "extract(corpus, pos='noun')"),
    "dependents": ("dependents {corpus}", "dependents(corpus)"),
    "pairs": ("pairs {corpus}", "pairs(corpus)"),
    "adjuncts": ("adjuncts {corpus}", "adjuncts(corpus)"),
    "explain": ("explain {corpus} {verb}", "explain(corpus, verb)"),
    "annotate": ("annotate {corpus} -o marked.conllu", "annotate(corpus, 'marked.conllu')"),
    "learn": ("learn {corpus} --labels labels.csv", "learn(corpus, 'labels.csv')"),
    "gold": ("gold {corpus} --rules marks.toml", "gold(corpus, rules='marks.toml')"),
    "evaluate --gold": ("evaluate found.tsv --gold found.tsv", "evaluate('found.tsv', 'found.tsv')"),
    "evaluate --labels": (
        "evaluate marked.conllu --labels labels.csv",
        "evaluate_arguments('marked.conllu', 'labels.csv')",
    ),
    "search": ("search {corpus} {query}", "find_hits(corpus, query)"),
    "search --group-by": (
        "search {corpus} {objects} --group-by V.lemma",
        "find_hits(corpus, objects, group_by='V.lemma')",
    ),
    "search --seeds": ("search {corpus} {query} --seeds seeds.csv", "find_hits(corpus, query, seeds='seeds.csv')"),
    "vectors": ("vectors {corpus} -o own.bin", "learn_vectors(corpus, 'own.bin')"),
    "ngrams": ("ngrams {corpus}", "mine_ngrams(corpus)"),
    "cluster": ("cluster {corpus}", "cluster(corpus)"),
    "types": ("types {corpus}", "types(corpus)"),
    "senses": ("senses {corpus} --verb {verb}", "find_senses(corpus, verbs=verb)"),
    "compare": ("compare {corpus} {corpus}", "compare(corpus, corpus)"),
    "contrast": ("contrast {corpus} {verb} {other}", "contrast(corpus, verb, other)"),
    "similar": ("similar {corpus} {verb}", "similar(corpus, verb)"),
    "alternations": ("alternations {corpus}", "alternations(corpus)"),
    "productivity": ("productivity {corpus}", "productivity(corpus)"),
    "profile": ("profile {corpus} {verb}", "profile(corpus, verb)"),
    "attest": ("attest {corpus} --patterns patterns.csv", "attest(corpus, 'patterns.csv')"),
    "lexicon build": ("lexicon build {corpus} -o own.sqlite", "Lexicon('twin.sqlite').build(corpus)"),
    "lexicon add": (
        "lexicon add {corpus} {query} --name x -o own.sqlite",
        "Lexicon('twin.sqlite').add(corpus, query, name='x')",
    ),
    "lexicon review": ("lexicon review own.sqlite -o own.xlsx", "Lexicon('twin.sqlite').review('twin.xlsx')"),
    "lexicon apply": ("lexicon apply own.sqlite own.xlsx", "Lexicon('twin.sqlite').apply('twin.xlsx')"),
    "lexicon export": ("lexicon export own.sqlite -o own.xml", "Lexicon('twin.sqlite').export('twin.xml')"),
}
TWIN = """
import json, sys, time, asc, pandas
globals().update(json.loads(sys.argv[1]))
start = time.perf_counter()
asc.{}
print(time.perf_counter() - start)
"""


def prepare(corpus):
    """Write the tables that the jobs read into the working folder, and return the values that they name.

    The verbs are the two with the most objects. The labels say nothing, since only the time counts.
    """
    hits = asc.find_hits(corpus, OBJECTS, limit=5000)
    verbs = hits["V.lemma"].value_counts().head(100).index
    verb, other = verbs[:2]
    hits[hits["V.lemma"] == verb].head(5).to_csv("seeds.csv", index=False)
    verbs.to_frame(name="verb").assign(construction="V obj").to_csv("patterns.csv", index=False)
    obliques = asc.find_hits(corpus, "pattern { V [upos=VERB]; V -[obl]-> N }", limit=500)
    obliques.assign(id=obliques["N.id"], label=obliques.index % 2).to_csv("labels.csv", index=False)
    rules = asc.Corpus(corpus).rules.name
    Path("marks.toml").write_text(f'extends = "{rules}"\n[tags.deprel]\nobl = "obl:arg"\n', encoding="utf-8")
    query = OBJECTS.replace("upos=VERB", f'lemma="{verb}"')
    words = {"verb": verb, "other": other, "sent_id": hits["sent_id"][0]}
    return {"corpus": str(corpus), "query": query, "objects": OBJECTS, **words}


def time_command(name, values):
    return timed([*ASC, *(word.format(**values) for word in JOBS[name][0].split())])


def time_twin(name, values):
    """Return the seconds of the first call in a process that has imported pandas."""
    return float(timed([sys.executable, "-c", TWIN.format(JOBS[name][1]), json.dumps(values)]).output)
