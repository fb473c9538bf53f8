"""Timing whole processes, and printing the results as a Markdown table."""

import statistics
import subprocess
import sys
import tempfile
from typing import NamedTuple

ASC = [sys.executable, "-m", "asc"]
# A process's peak memory starts from its parent's, so its parent must be a small one.
STOPWATCH = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print("", time.perf_counter() - start, usage.ru_maxrss, file=sys.stderr)
sys.exit(status != 0)
"""


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def timed(command, runs=1):
    """Return the median wall time and the highest peak memory over the runs, and what the last one printed."""
    seconds, peaks = [], []
    for _ in range(runs):
        with tempfile.TemporaryFile() as out:
            words = [sys.executable, "-S", "-c", STOPWATCH, *map(str, command)]
            done = subprocess.run(words, stdout=out, stderr=subprocess.PIPE, text=True)
            if done.returncode:
                sys.exit(f"{command} failed:\n{done.stderr}")
            time, peak = map(float, done.stderr.split()[-2:])
            seconds.append(time)
            peaks.append(peak / (1e6 if sys.platform == "darwin" else 1e3))
            out.seek(0)
            output = out.read(1 << 16).decode(errors="replace")
    return Timing(statistics.median(seconds), max(peaks), output)


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))
