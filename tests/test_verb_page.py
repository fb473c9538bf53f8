"""A verb's page in the workbench: tiers, passives, what is unexplained, and verbs that are too rare for an entry."""

import html
import re

import pytest
from rule_helpers import OTHERS, corpus, times
from web_helpers import as_read, finished, shared_application, signed_in

TEXT = "".join(
    [
        times(70, "we/nsubj send/root box*/obj"),
        times(22, "box*/nsubj:pass was=be/aux:pass sent=send/root/Voice=Pass|VerbForm=Part"),
        times(4, "we/nsubj send/root"),
        times(3, "we/nsubj send/root that/mark>won* they/nsubj>won* won*/ccomp/VerbForm=Fin"),
        times(1, "we/nsubj send/root glad/xcomp/ADJ"),
        times(12, "we/nsubj send/root off/compound:prt/ADP form*/obj"),
        times(2, "we/nsubj send/root out/compound:prt/ADP card*/obj"),
        times(1, "we/nsubj sender=sender/root box*/obj"),
        OTHERS,
    ]
)


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("corpus"))
        return signed_in(shared_application(tmp_path_factory, corpus(TEXT, extends="en")))


def overview(page):
    table = page.partition('<table class="overview">')[2].partition("</table>")[0]
    rows = [re.split("<t[hd][^>]*>", row)[1:] for row in table.split("<tr")[2:]]
    cells = [[" ".join(html.unescape(re.sub("<[^>]*>", "", cell)).split()) for cell in row] for row in rows]
    return [list(filter(None, row)) for row in cells]


def relatives(page):
    return re.findall(r">([^<]+)</a>&nbsp;<small>(\d+)", page.partition('id="relatives"')[2].partition("</p>")[0])


def test_patterns_have_labels_tiers_and_passives_and_the_rest_is_unexplained(client):
    assert overview(client.get("/verb?name=send").text) == [
        ["nsubj V obj send sb/sth", "main", "92%", "92", "22"],
        ["nsubj V send", "shorter", "4%", "4", "–"],
        ["nsubj V ccomp+that send that ...", "rare", "3%", "3", "–"],
        ["Unexplained", "1%", "1"],
    ]


def test_the_reasons_for_each_slot_are_one_link_away(client):
    (link,) = re.findall(r'data-load>.*?href="([^"]*)"', client.get("/verb?name=send").text)
    assert "obj kept 92 Always an argument" in as_read(client.get(link).text)


def test_every_particle_verb_is_listed_with_its_clauses(client):
    assert relatives(client.get("/verb?name=send").text) == [("send off", "12"), ("send out", "2")]
    assert relatives(client.get("/verb?name=send out").text) == [("send", "100"), ("send off", "12")]
    assert client.get("/verb?name=send away").status_code == 404


@pytest.mark.parametrize("typed", ["send out", "out send"])
def test_a_verb_that_is_too_rare_for_an_entry_leads_to_its_lines(client, typed):
    assert "/verb?name=send+out" in client.get("/verbs", query_string={"q": typed}).text
    page = client.get("/verb", query_string={"name": typed}).text
    assert overview(page) == [["nsubj V obj send out sb/sth", "main", "100%", "2", "–"]]
    (link,) = re.findall(r'href="([^"]*)" data-count="2"', page)
    assert len(set(re.findall(r"card\w+", finished(client, html.unescape(link))))) == 2
