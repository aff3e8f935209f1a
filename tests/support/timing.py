"""Measurements for benchmarks. They report figures and never fail on speed."""

import subprocess
import sys
import time
from typing import NamedTuple

# Runs the command line, and then prints its peak memory in KiB as the last word of stderr.
# Linux keeps ru_maxrss across exec, so a child would inherit pytest's peak. VmHWM starts afresh.
# With worker processes, the figure is that of the largest.
_COMMAND_WITH_PEAK_MEMORY = """
import resource, sys
from neurodrift import cli
try:
    cli.main()
finally:
    peak = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
    print(max(peak, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss), file=sys.stderr)
"""


class Cost(NamedTuple):
    """What a command took, and what it printed."""

    seconds: float
    mebibytes: float  # of memory, at the peak
    out: str

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.mebibytes:.0f} MiB"


def seconds(work):
    """Call `work`, and return how long it took."""
    begun = time.perf_counter()
    work()
    return time.perf_counter() - begun


def command(*arguments, **options):
    """Run one neurodrift command in a process of its own. `options` go to `subprocess.run`."""
    begun = time.perf_counter()
    line = [sys.executable, "-c", _COMMAND_WITH_PEAK_MEMORY, *map(str, arguments)]
    process = subprocess.run(line, capture_output=True, text=True, check=True, **options)
    elapsed = time.perf_counter() - begun
    peak_kibibytes = int(process.stderr.split()[-1])
    return Cost(elapsed, peak_kibibytes / 1024, process.stdout)
