"""How far the workbench's start has come. The server answers from the first moment, and its pages ask here.

The work is done on the thread that started the workbench, so Ctrl-C and a mistake end it as they end any command.
"""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum

from asc.errors import AscError
from asc.progress import log, watcher
from asc.web.jobs import UNEXPECTED

INTERRUPTED = "It was stopped in the terminal."


class Stage(IntEnum):
    """The corpus can be searched before the lexicon can be shown or changed."""

    OPENING = 0
    SEARCHABLE = 1
    READY = 2


class Start:
    """`label` and `share` are the progress of the step in hand, and `notes` are what the terminal has been told.

    After an `error`, no further stage is reached.
    """

    def __init__(self) -> None:
        self.stage = Stage.OPENING
        self.label = "Opening the corpus"
        self.share = 0.0
        self.notes: list[str] = []
        self.error = ""
        self.page_is_waiting = False
        self.error_is_shown = threading.Event()
        self._changed = threading.Condition()

    @property
    def is_ready(self) -> bool:
        return self.stage == Stage.READY

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Take the progress of the work in this block, and any error that ends it."""
        before = watcher.set(self)
        try:
            yield
        except BaseException as error:
            with self._changed:
                self.error = _as_told(error)
                self._changed.notify_all()
            raise
        finally:
            watcher.reset(before)

    def reach(self, stage: Stage) -> None:
        with self._changed:
            self.stage = stage
            self._changed.notify_all()

    def wait_for(self, stage: Stage, seconds: float | None) -> bool:
        """Return whether this stage is reached within so many seconds, or with None at all."""
        with self._changed:
            self._changed.wait_for(lambda: self.stage >= stage or self.error, seconds)
            return self.stage >= stage

    def advance(self, label: str, share: float) -> None:
        self.label = label
        self.share = share

    def check(self) -> None:
        """No page can stop the start."""

    def note(self, record: logging.LogRecord) -> None:
        self.notes.append(record.getMessage())
        log.callHandlers(record)


def _as_told(error: BaseException) -> str:
    if isinstance(error, KeyboardInterrupt | SystemExit):
        return INTERRUPTED
    return str(error) if isinstance(error, AscError | OSError) else UNEXPECTED
