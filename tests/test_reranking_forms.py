"""Seeds that mark a matter of form, such as a plural, rank the hits that have it first."""

import itertools

import numpy as np
import polars as pl
import pytest
from helpers import write
from sklearn.metrics import average_precision_score

from asc.corpus.corpus import Corpus
from asc.search.queries import parse_query
from asc.search.ranking import reading
from asc.search.ranking.reranking import Reranker
from asc.search.ranking.shared_traits import LIFT, trait_lifts

QUERY = parse_query("pattern { V -[obj]-> N }")
WORDS = {
    "en": ("see buy find want sell", "car book dog chair lamp shop boat cup", "the", "s"),
    "es": ("ver comprar buscar querer vender", "coche libro perro silla mesa tienda barco taza", "el", "s"),
}
PROPERTIES = ("plural", "past", "bare")


def objects(language):
    """Return a reranker of 80 clauses, and which have each property. A fifth do, whatever their words."""
    verbs, nouns, article, ending = WORDS[language]
    pairs = list(itertools.product(verbs.split(), nouns.split())) * 2
    lots = np.random.default_rng(0)
    having = pl.DataFrame({name: lots.permutation(len(pairs)) < len(pairs) / 5 for name in PROPERTIES})
    lines = []
    for (verb, noun), (plural, past, bare) in zip(pairs, having.rows(), strict=True):
        tense = "Past" if past else "Pres"
        number = "Plur" if plural else "Sing"
        lines.append(f"1\t{verb}\t{verb}\tVERB\t_\tTense={tense}\t0\troot\t_\t_")
        if not bare:
            lines.append(f"2\t{article}\t{article}\tDET\t_\t_\t3\tdet\t_\t_")
        lines.append(f"{3 - bare}\t{noun + ending * plural}\t{noun}\tNOUN\t_\tNumber={number}\t1\tobj\t_\t_\n")
    corpus = Corpus(write("c.conllu", "\n".join(lines) + "\n"))
    return Reranker(corpus, QUERY), having


def marked(truth, false=0):
    """Five true seeds from all over the corpus. The first five would have their verbs in common too."""
    true_hits = truth.arg_true().gather_every(3)[:5]
    false_hits = (~truth).arg_true().gather_every(13)[:false]
    labels = pl.repeat(None, len(truth), dtype=pl.Boolean, eager=True)
    return labels.scatter(true_hits, True).scatter(false_hits, False)


def precision(reranker, labels, truth):
    """Return the average precision among the unmarked hits. It need not be 1, since the seeds' words count too."""
    unmarked = labels.is_null().to_numpy()
    return average_precision_score(truth.to_numpy()[unmarked], reranker.scores(labels)[unmarked])


@pytest.mark.parametrize(("language", "name", "false"), list(itertools.product(WORDS, PROPERTIES, (0, 5))))
def test_the_hits_with_the_seeds_property_come_first(language, name, false):
    reranker, having = objects(language)
    assert precision(reranker, marked(having[name], false), having[name]) > 0.9


@pytest.mark.parametrize("most_read", [80, 40])
def test_a_property_counts_beside_the_models_meanings_whether_or_not_a_hit_is_read(model, monkeypatch, most_read):
    monkeypatch.setattr(reading, "MOST_READ", most_read)
    monkeypatch.setattr(reading, "DRAWN", 20)
    reranker, having = objects("en")
    precisions = [precision(reranker, marked(truth), truth) for truth in having]
    assert np.mean(precisions) > 0.65, "chance is 0.15, and the regression alone has about 0.3"
    ranked = reranker.ranked(marked(having["past"]), why=True)
    assert ranked["why"].str.contains("V feats = Tense=Past +", literal=True).sum() == having["past"].sum()


def test_false_seeds_alone_put_their_property_last():
    reranker, having = objects("en")
    assert precision(reranker, ~marked(having["past"]), ~having["past"]) > 0.98


def lift(reranker, true, false=()):
    """Return by how much the traits set the first true seed above the hit that they favour least."""
    lifts = trait_lifts(reranker._features, np.array(true), np.array(false, int), len(reranker.hits))
    total = lifts.parts.sum(axis=0)
    return total[true[0]] - total.min()


def test_a_trait_counts_as_far_as_chance_does_not_explain_it():
    reranker, having = objects("en")
    past = having["past"].arg_true().to_list()
    present = (~having["past"]).arg_true().to_list()
    assert lift(reranker, past[:1]) < LIFT / 5
    assert lift(reranker, past[:8]) == pytest.approx(LIFT, abs=0.1)
    assert lift(reranker, present[:5]) < LIFT / 10, "most verbs are in the present"
    assert lift(reranker, past[:4], present[:5]) > lift(reranker, past[:4]) > lift(reranker, past[:4], past[4:7])


def test_all_the_hits_of_one_word_are_one_choice():
    nouns = ["tea"] * 10 + ["coffee", "car", "bus"] * 10
    clause = "1\tsee\tsee\tVERB\t_\t_\t0\troot\t_\t_\n2\t{0}\t{0}\tNOUN\t_\tNumber={1}\t1\tobj\t_\t_\n\n"
    numbers = ["Sing"] * 15 + ["Plur"] * 25
    reranker = Reranker(Corpus(write("c.conllu", "".join(map(clause.format, nouns, numbers)))), QUERY)
    assert lift(reranker, range(10)) < LIFT / 10
    assert lift(reranker, range(5, 15)) > LIFT * 0.9
