"""Timing calls and processes."""

import os
import subprocess
import sys
import sysconfig
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple, TypeVar

import msgspec

T = TypeVar("T")

_TURN = 100
# A small process of its own, because a child's peak memory starts from its parent's.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - start, peak * (1 if sys.platform == "darwin" else 1024) / 1e6)
"""


class Times(NamedTuple):
    """In milliseconds."""

    median: float
    p99: float
    worst: float


class Usage(NamedTuple):
    seconds: float
    megabytes: float  # of memory, at the peak


def summary(seconds: list[float]) -> Times:
    ordered = sorted(1000 * taken for taken in seconds)
    return Times(median(ordered), ordered[int(0.99 * len(ordered))], ordered[-1])


def laps[T](calls: Mapping[str, Callable[[T], object]], inputs: Sequence[T]) -> dict[str, list[float]]:
    """The seconds of each call on every input. They take turns, so that a busy spell of the machine hits all.

    Each is first called once without the clock, since what it does only once belongs to start-up.
    """
    seconds: dict[str, list[float]] = {name: [] for name in calls}
    for call in calls.values():
        call(inputs[-1])
    for start in range(0, len(inputs), _TURN):
        for name, call in calls.items():
            for given in inputs[start : start + _TURN]:
                began = time.perf_counter()
                call(given)
                seconds[name].append(time.perf_counter() - began)
    return seconds


def race[T](calls: Mapping[str, Callable[[T], object]], inputs: Sequence[T]) -> dict[str, Times]:
    return {name: summary(seconds) for name, seconds in laps(calls, inputs).items()}


def program(name: str) -> str:
    return sys.executable if name == "python" else str(Path(sysconfig.get_path("scripts")) / name)


def environment(home: Path) -> dict[str, str]:
    return {**os.environ, "SEKKA_HOME": str(home)}


def process(home: Path, name: str, *arguments: object, stdin: str = "") -> Usage:
    command = [sys.executable, "-c", _LAUNCHER, program(name), *map(str, arguments)]
    return Usage(
        *map(float, subprocess.check_output(command, input=stdin.encode(), env=environment(home)).split())
    )


def processes(*runs: Callable[[], Usage], repeat: int = 9) -> list[Usage]:
    """The medians of each of some commands, which take turns."""
    rounds = [[run() for run in runs] for _ in range(repeat)]
    return [Usage(*map(median, zip(*usages, strict=True))) for usages in zip(*rounds, strict=True)]


def disk_megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*")) / 1e6


class Pipe:
    """A child process that answers each line with one line."""

    def __init__(self, child: subprocess.Popen[bytes]) -> None:
        assert child.stdin
        assert child.stdout
        self._requests, self.read = child.stdin, child.stdout.readline

    def ask(self, line: bytes) -> bytes:
        self._requests.write(line + b"\n")
        self._requests.flush()
        return self.read()


@contextmanager
def piped(*command: str, **options: Any) -> Iterator[Pipe]:
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options) as child:
        yield Pipe(child)


def request(method: str, **params: object) -> bytes:
    return msgspec.json.encode({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})


@contextmanager
def server(home: Path) -> Iterator[Pipe]:
    """`sekka serve`, once it is ready."""
    with piped(program("sekka"), "serve", env=environment(home)) as pipe:
        pipe.ask(request("convert", text="a"))
        yield pipe


def call(pipe: Pipe, method: str, **params: object) -> Any:
    """One round trip, with the client's encoding and parsing."""
    return msgspec.json.decode(pipe.ask(request(method, **params)))["result"]
