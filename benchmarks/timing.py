"""Timers, and Markdown tables of their results."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

type Job = Callable[[], object]


def time_interleaved(
    ours: Job, peer: Job, rounds: int = 7, timeout: float = 6.0
) -> tuple[float, float]:
    """Return both minimum times. Alternating the jobs exposes them to the same system load."""
    times: tuple[list[float], list[float]] = [], []
    deadline = time.perf_counter() + timeout
    while len(times[0]) < rounds and (not times[0] or time.perf_counter() < deadline):
        for job, durations in zip((ours, peer), times, strict=True):
            durations.append(time_job(job))
    return min(times[0]), min(times[1])


def time_job(job: Job) -> float:
    start_time = time.perf_counter()
    job()
    return time.perf_counter() - start_time


def run_python(script: str, *arguments: str, directory: str) -> str:
    """Run `script`, and return its output. Bytecode is cached, as it is for users."""
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[1])}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    command = [sys.executable, "-W", "ignore", "-c", script, *arguments]
    return subprocess.check_output(command, cwd=directory, env=environment, text=True)


def format_milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:,.{2 if seconds < 0.01 else 1 if seconds < 0.1 else 0}f} ms"


def format_comparison(ours: float, peer: float) -> list[str]:
    return [format_milliseconds(ours), format_milliseconds(peer), f"{peer / ours:,.1f}×"]


def print_table(title: str, headers: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n## {title}\n\n| {' | '.join(headers)} |\n|{' --- |' * len(headers)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
