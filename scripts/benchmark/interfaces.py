"""Every feature through every interface, on ordinary and on awkward input."""

import shutil
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from scripts.benchmark.inputs import SENTENCE, Inputs, awkward, mistyped
from scripts.benchmark.measure import (
    Pipe,
    call,
    disk_megabytes,
    environment,
    laps,
    process,
    processes,
    program,
    race,
    server,
    summary,
)
from scripts.benchmark.report import Target, show
from sekka import Sekka, resources
from sekka.text import romaji
from sekka.text.plain import MAX_TEXT_LENGTH

# The method, its options, and the command that does the same.
FEATURES: dict[str, tuple[str, dict[str, Any], list[str]]] = {
    "search": ("search", {}, ["aimai"]),
    "search at 0.8": ("search", {"threshold": 0.8}, ["aimai", "--threshold", "0.8"]),
    "pre-filter": ("search", {"prefilter": True}, ["aimai", "--prefilter"]),
    "convert": ("convert", {}, ["sekka", "convert"]),
    "complete": ("complete", {}, ["sekka", "convert", "--complete"]),
}


def _served(pipe: Pipe, method: str, options: dict[str, Any]) -> Callable[[str], object]:
    return lambda text: call(pipe, method, text=text, **options)


def calls(inputs: Inputs) -> Iterator[Target]:
    home = inputs.copy_of_home()
    rows: list[list[object]] = []
    with Sekka(home) as sekka, server(home) as pipe:
        typed = [case.typed for case in mistyped(sekka, 300)]
        for name, (method, options, command) in FEATURES.items():
            texts = [text[:4] for text in typed] if method == "complete" else typed
            direct: Callable[[str], object] = partial(getattr(sekka, method), **options)
            seconds = laps({"own": direct, "served": _served(pipe, method, options)}, texts).values()
            own, served = map(summary, seconds)
            added = summary([remote - local for local, remote in zip(*seconds, strict=True)]).median
            busy, idle = (process(home, *command, stdin=lines).seconds for lines in ("\n".join(texts), "a"))
            rows.append([name, *own[:2], *served[:2], added, 1000 * (busy - idle) / len(texts)])
            if name == "convert":
                yield Target("what the protocol adds to convert, ms", added, most=0.06)
        # Accepting the first candidate writes little or nothing.
        chosen = [sekka.convert(text)[1] for text in typed[:200]]
        learners: dict[str, Callable[[Any], object]] = {
            "own": sekka.learn,
            "served": lambda candidate: call(pipe, "learn", candidate=msgspec.to_builtins(candidate)),
        }
        own, served = race(learners, chosen).values()
        rows.append(["learn", *own[:2], *served[:2], "-", "-"])
    header = ["feature", "library: median", "p99", "serve: median", "p99", "added", "piped command: mean"]
    show("Calls on mistyped words, in ms", header, rows)


def awkward_inputs(inputs: Inputs) -> Iterator[Target]:
    with Sekka(inputs.copy_of_home()) as sekka:
        features = {
            name: partial(getattr(sekka, method), **options)
            for name, (method, options, _) in FEATURES.items()
        }
        features["convert, all"] = partial(sekka.convert, limit=None)
        rows = [
            [
                kind,
                *(f"{times.median:.2f} / {times.worst:.1f}" for times in race(features, texts[:60]).values()),
            ]
            for kind, texts in awkward(sekka).items()
        ]
    show("Awkward input through the library: median / worst, in ms", ["input", *features], rows)
    yield from ()


def long_inputs(inputs: Inputs) -> Iterator[Target]:
    """The time of `convert` must be linear in the length, and no repeated letter may be slower than prose."""
    prose = "".join(inputs.sentences(300)).lower()
    prose *= 1 + 2 * MAX_TEXT_LENGTH // len(prose)
    kana = romaji.to_kana(prose + prose)
    sources = {"romaji prose": prose, "kana prose": kana} | {
        unit: unit * 2 * MAX_TEXT_LENGTH for unit in ("っ", "あ", "か", "k", "n", "a")
    }
    lengths = MAX_TEXT_LENGTH // 8, MAX_TEXT_LENGTH // 4, MAX_TEXT_LENGTH // 2, MAX_TEXT_LENGTH
    with Sekka(inputs.home) as sekka:

        def convert(source: str, length: int, start: int) -> object:
            return sekka.convert(source[start : start + length], 1, kana_first=False)

        medians = {}
        for name, source in sources.items():
            times = race(
                {str(length): partial(convert, source, length) for length in lengths}, range(0, 1000, 111)
            )
            medians[name] = [each.median for each in times.values()]
    growth = {name: times[-1] / times[0] * lengths[0] / lengths[-1] for name, times in medians.items()}
    rows = [[name, *times, growth[name]] for name, times in medians.items()]
    show("Long input by its length: medians, in ms", ["input", *map(str, lengths), "growth per letter"], rows)
    # Linear time gives 1, and quadratic time gives 8.
    yield Target(
        f"time per letter at {lengths[-1]:,} over that at {lengths[0]}, worst input",
        max(growth.values()),
        most=2,
    )
    yield Target(
        f"{lengths[-1]:,} っ: times as many other kana",
        medians["っ"][-1] / medians["kana prose"][-1],
        most=1.5,
    )


def _builds_of_two_versions(home: Path, other: Path) -> int:
    """The most builds that either version makes, when this one and a changed copy start in turn."""
    shutil.copytree(resources.PACKAGE, other / "sekka")
    (other / "dict").symlink_to(resources.DICT)
    with (other / "sekka" / resources.ROMAJI.relative_to(resources.PACKAGE)).open("a") as table:
        table.write("# changed\n")
    versions = [environment(home), environment(home) | {"PYTHONPATH": str(other)}]
    builds = [0, 0]
    for turn in range(6):
        result = subprocess.run(
            [program("aimai"), "a"], env=versions[turn % 2], capture_output=True, check=True
        )
        builds[turn % 2] += b"building" in result.stderr
    return max(builds)


def commands(inputs: Inputs) -> Iterator[Target]:
    home = inputs.home
    first = processes(lambda: process(inputs.new_folder(), "aimai", "fuinki"), repeat=3)[0]
    lines = [
        ("python", "-c", "import numpy, rapidfuzz, click"),
        ("aimai", "fuinki"),
        ("sekka", "convert", SENTENCE),
        ("sekka", "serve"),
    ]
    usages = processes(*(partial(process, home, *line) for line in lines), repeat=15)
    libraries, aimai, convert, _ = usages
    rows = [
        [" ".join(line), *usage, usage.seconds / libraries.seconds]
        for line, usage in zip(lines, usages, strict=True)
    ]
    rows.append(["aimai fuinki, first use", *first, first.seconds / libraries.seconds])
    show("Whole processes", ["command", "seconds", "peak MB", "times the libraries' import"], rows)
    for line, usage in zip(lines[1:], usages[1:], strict=True):
        name = " ".join(line[: 2 if line[0] == "sekka" else 1])
        ratio = usage.seconds / libraries.seconds
        yield Target(f"{name}: times the libraries' import time", ratio, most=3 if usage is convert else 2)
    yield Target("converting a sentence: peak MB", convert.megabytes, most=200)
    yield Target("first use: times a normal start", first.seconds / aimai.seconds, most=20)
    yield Target("the store on disk, MB", disk_megabytes(home), most=150)
    builds = _builds_of_two_versions(inputs.new_folder(), inputs.new_folder())
    yield Target("two versions on one folder: builds by each", builds, most=1)
