"""`python cli.py ...` is the `asc` command."""

from asc.__main__ import start

if __name__ == "__main__":
    start()
