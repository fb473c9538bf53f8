"""Timing whole processes, and printing the results as a Markdown table."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

ASC = [sys.executable, "-m", "asc"]


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def megabytes(usage):
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def timed(command, runs=1, before=lambda: None):
    """Return the median wall time and the highest peak memory over the runs, and what the last one printed."""
    seconds, peaks = [], []
    for _ in range(runs):
        before()
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            start = time.perf_counter()
            process = subprocess.Popen([str(word) for word in command], stdout=out, stderr=err)
            _, status, usage = os.wait4(process.pid, 0)
            seconds.append(time.perf_counter() - start)
            peaks.append(megabytes(usage))
            out.seek(0), err.seek(0)
            if status:
                sys.exit(f"{command} failed:\n{err.read().decode()}")
            output = out.read(1 << 16).decode(errors="replace")
    return Timing(statistics.median(seconds), max(peaks), output)


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))
