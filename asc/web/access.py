"""Who gets in: only the user who started the workbench, and only from its own pages.

The address that `asc serve` prints has a token, as Jupyter's has. The first visit trades it for a lasting cookie. The
token is kept in the cache folder, so bookmarks still work after a restart.
"""

import html
import re
import secrets
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from flask import abort, redirect, request
from werkzeug import Response

from asc.files import cache_folder
from asc.progress import log

TOKEN_BYTES = 24
WHOLE_TOKEN = re.compile(f"[0-9a-f]{{{2 * TOKEN_BYTES}}}")
COOKIE_LIFE = timedelta(days=365)
REFUSAL = """This workbench is open only to the person who started it.

If that is you, look in the terminal where "asc serve" is running, and open the whole address that it printed, with its
"?token=...". This browser is then let in from now on, and your bookmarks work.
"""


def private_folder() -> Path:
    """Return the folder of the token, which only the user may enter."""
    folder = cache_folder().absolute() / "workbench"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)
    return folder


def _write_privately(path: Path, text: str) -> None:
    path.touch(mode=0o600)
    path.chmod(0o600)
    path.write_text(text, encoding="utf-8")


def lasting_token() -> str:
    """Return the user's token, having made one if there is none or its file is damaged."""
    token = secrets.token_hex(TOKEN_BYTES)
    try:
        path = private_folder() / "token"
        with suppress(FileNotFoundError):
            kept = path.read_text(encoding="utf-8", errors="replace").strip()
            if WHOLE_TOKEN.fullmatch(kept):
                return kept
        _write_privately(path, token)
    except OSError as cause:
        log.warning(
            "Cannot keep the workbench's token in %s: %s. After a restart, open the new address that is printed.",
            cache_folder(),
            cause.strerror,
        )
    return token


def opening_page(address: str) -> Path:
    """Write a private page that leads on to this address, for the browser to be started with.

    The address itself would put the token on the browser's command line, which every user can read.
    """
    path = private_folder() / f"open-{urlsplit(address).port}.html"
    target = html.escape(address)
    _write_privately(
        path,
        f'<!doctype html><meta charset="utf-8"><meta http-equiv="refresh" content="0;url={target}">'
        f'<title>asc</title><a href="{target}">Open the workbench</a>\n',
    )
    return path


def admit_owner(token: str) -> Response | None:
    """Refuse a request that has neither the token nor its cookie. Trade a token in the address for the cookie."""
    # Browsers share cookies between a host's ports, and two forwarded ports may lead to two computers.
    cookie = f"asc-{urlsplit(request.host_url).port or 80}"
    offered = [request.args.get("token", ""), request.cookies.get(cookie, "")]
    if not any(secrets.compare_digest(one.encode(), token.encode()) for one in offered):
        return Response(REFUSAL, 403, mimetype="text/plain")
    if "token" not in request.args or request.method != "GET":
        return None

    others = urlencode([pair for pair in request.args.items(multi=True) if pair[0] != "token"])
    response = redirect(f"{request.base_url}?{others}" if others else request.base_url)
    # A strict cookie would be withheld from the visit that the opening page starts.
    response.set_cookie(cookie, token, max_age=COOKIE_LIFE, httponly=True, samesite="Lax")
    return response


def refuse_other_sites() -> None:
    """Another site may link to a page. It may not write, or make the workbench work unseen."""
    own = f"http://{request.host}"
    if request.method not in {"GET", "HEAD"} and request.origin != own:
        abort(403, "Only the workbench's own pages can change anything.")
    foreign = request.headers.get("Sec-Fetch-Site", "none") not in {"none", "same-origin"}
    if foreign and (request.method != "GET" or request.headers.get("Sec-Fetch-Dest") != "document"):
        abort(403, "Other sites cannot use the workbench.")
