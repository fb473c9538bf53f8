"""The start of the `asc` command, and of `python -m asc`."""

import gc
import sys

# Python looks for cycles after each 700 new objects, and importing the libraries makes some 200,000.
NEW_OBJECTS = 300_000


def _report_unless_interrupt(fault: "sys.UnraisableHookArgs") -> None:
    """One Ctrl-C can be raised by both Polars and Python, the second time while something is being cleaned up."""
    if not isinstance(fault.exc_value, KeyboardInterrupt):
        sys.__unraisablehook__(fault)


def start() -> None:
    """Import inside the handler, so that an early Ctrl-C is as quiet as a late one."""
    gc.set_threshold(NEW_OBJECTS)
    sys.unraisablehook = _report_unless_interrupt
    try:
        from asc.commands import main

        main()
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        gc.freeze()  # Python would go through all objects several times before it ends.


if __name__ == "__main__":
    start()
