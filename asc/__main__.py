"""The start of the `asc` command, and of `python -m asc`."""

import gc
import sys

# Python looks for cycles after each 700 new objects, and importing the libraries makes some 200,000.
NEW_OBJECTS = 300_000


def start() -> None:
    """Import inside the handler, so that an early Ctrl-C is as quiet as a late one."""
    gc.set_threshold(NEW_OBJECTS)
    try:
        from asc.commands import main

        main()
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        gc.freeze()  # Python would go through all objects several times before it ends.


if __name__ == "__main__":
    start()
