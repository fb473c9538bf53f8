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
    constructions,
    corpora,
    evaluation,
    lexicon,
    ngrams,
    search,
    semantics,
    sources,
    workbench,
)
from asc.commands.app import app
from asc.errors import AscError
from asc.progress import log


class _Notes(logging.Handler):
    """Prints to the standard error of the moment, which a progress bar replaces while it shows."""

    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)


def main() -> None:
    """Run a command. The user's mistakes end in a message and exit status 1, with no traceback."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    log.handlers, log.propagate = [_Notes()], False
    log.setLevel(logging.INFO)
    # Being told to stop cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        app(prog_name="asc")
    except (AscError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        if isinstance(error, OSError):
            # What is still buffered for a full disk would fail once more at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        sys.exit(1)
