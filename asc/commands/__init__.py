"""The `asc` command. Each subcommand parses its options, calls one library function and shows the result.

The library is imported inside the commands, so that `asc --help` starts quickly.
"""

import io
import logging
import os
import signal
import sys

from asc.commands import (  # noqa: F401 (importing registers the commands)
    arguments,
    clusters,
    comparing,
    constructions,
    corpora,
    evaluation,
    lexicon,
    ngrams,
    search,
    semantics,
    senses,
    sources,
    workbench,
)
from asc.commands.app import app
from asc.errors import AscError, on_command_line
from asc.progress import log, say, silence


class _Notes(logging.Handler):
    """Prints to the standard error of the moment, which a progress bar replaces while it shows."""

    def emit(self, record: logging.LogRecord) -> None:
        say(self.format(record))


def _stop(number: int, frame: object) -> None:
    signal.signal(number, signal.SIG_IGN)  # A second one would cut the cleaning short.
    sys.exit(128 + number)


def main() -> None:
    """Run a command. The user's mistakes end in a message and exit status 1, with no traceback."""
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # It was closed before the start.
            setattr(sys, name, open(os.devnull, "r+", encoding="utf-8"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    log.handlers, log.propagate = [_Notes()], False
    log.setLevel(logging.INFO)
    # Being told to stop, or losing the terminal other than under nohup, cleans up as Ctrl-C does.
    for stop in {signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)}:
        if signal.getsignal(stop) != signal.SIG_IGN:
            signal.signal(stop, _stop)
    wording = on_command_line.set(True)
    try:
        app(prog_name="asc")
    except (AscError, OSError) as error:
        say(f"Error: {error}")
        if isinstance(error, OSError):
            silence(sys.stdout)
        sys.exit(1)
    finally:
        on_command_line.reset(wording)
