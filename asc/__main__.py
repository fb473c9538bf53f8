"""The start of the `asc` command, and of `python -m asc`."""

import sys


def start() -> None:
    """Import inside the handler, so that an early Ctrl-C is as quiet as a late one."""
    try:
        from asc.commands import main

        main()
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    start()
