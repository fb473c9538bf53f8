"""Only the user who started the workbench gets in."""

import re
import stat
import threading
import webbrowser
from pathlib import Path
from urllib.request import url2pathname

import pytest
from helpers import write
from web_helpers import TOKEN, shared_application, signed_in

import asc
from asc.web.access import lasting_token


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    return shared_application(tmp_path_factory)


@pytest.mark.parametrize("offered", [None, "", "wrong", "ü", TOKEN[:-1]])
def test_every_address_refuses_a_stranger_and_tells_only_how_to_get_in(app, offered):
    client = app.test_client()
    if offered:
        client.set_cookie("asc-80", offered)
    answers = set()
    for path in ["/nothing", *(re.sub("<.*?>", "x", rule.rule) for rule in app.url_map.iter_rules())]:
        for method in ("GET", "POST"):
            response = client.open(path, method=method, query_string={"token": offered})
            answers.add((response.status_code, response.text, response.headers.get("Set-Cookie")))
    ((status, text, cookie),) = answers
    assert (status, cookie) == (403, None)
    assert "asc serve" in text and "sample" not in text and TOKEN not in text


def test_the_token_leaves_the_address_for_a_lasting_cookie_of_that_port(app):
    client = app.test_client()
    response = client.get(f"http://localhost:8642/tree?mark=a:1&token={TOKEN}&mark=b:2")
    assert response.location == "http://localhost:8642/tree?mark=a%3A1&mark=b%3A2"
    cookie = client.get_cookie("asc-8642")
    assert cookie.http_only and cookie.same_site == "Lax" and cookie.max_age > 30 * 24 * 3600
    assert client.get("http://localhost:8642/verbs").status_code == 200
    assert client.get("http://localhost:8643/verbs").status_code == 403
    assert TOKEN not in signed_in(app).get("/verbs").text


def test_the_token_is_kept_for_the_user_alone_and_a_damaged_one_is_replaced():
    token = lasting_token()
    path = Path(".cache/workbench/token")
    assert lasting_token() == token == path.read_text()
    assert [stat.S_IMODE(one.stat().st_mode) for one in (path, path.parent)] == [0o600, 0o700]
    for damage in (b"", b"short", b"\xff"):
        path.write_bytes(damage)
        assert len(lasting_token()) == len(token) and lasting_token() != token


def test_without_a_cache_there_is_still_a_token(caplog):
    write(".cache", "a file in the folder's place")
    assert lasting_token() != lasting_token()
    assert "Cannot keep" in caplog.text


def test_the_browser_is_started_with_a_private_page_and_not_with_the_token(monkeypatch, capsys):
    given = {}
    has_started = threading.Event()

    def start_browser(address):
        path = Path(url2pathname(address.removeprefix("file://")))
        given.update(address=address, path=path, text=path.read_text(), mode=stat.S_IMODE(path.stat().st_mode))
        has_started.set()

    def press_ctrl_c(bench):
        has_started.wait(30)
        raise KeyboardInterrupt

    monkeypatch.setattr(webbrowser, "open", start_browser)
    monkeypatch.setattr("asc.web.workbench.Workbench.prepare", press_ctrl_c)
    asc.serve(port=0)
    printed = re.search(r"http://\S+", capsys.readouterr().out)[0]
    assert printed.endswith(f"/?token={lasting_token()}") and lasting_token() not in given["address"]
    assert printed in given["text"] and given["mode"] == 0o600
    assert not given["path"].exists()
