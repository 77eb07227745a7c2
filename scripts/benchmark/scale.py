"""Large dictionaries, a large user dictionary, and training."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path

from scripts.benchmark.inputs import (
    SENTENCE,
    Inputs,
    invented_entries,
    invented_prose,
    mistyped,
    write_dictionary,
)
from scripts.benchmark.measure import Usage, disk_megabytes, process, processes, race
from scripts.benchmark.report import Target, show, skip
from sekka import Sekka

_DEBIAN_DICTIONARIES = Path("/usr/share/skk")
_USER_WORDS = 200_000
_PROSE_CHARACTERS = 5_000_000


def _start(home: Path) -> Callable[[], Usage]:
    return partial(process, home, "sekka", "convert", SENTENCE)


def _one_line_import(home: Path, path: Path) -> Callable[[], Usage]:
    numbers = count()

    def run() -> Usage:
        path.write_text(f"せっか /石火{next(numbers)}/\n", "utf-8")  # the same text would not be built again
        return process(home, "sekka", "import", path)

    return run


def _work(
    inputs: Inputs, sekka: Sekka
) -> dict[str, tuple[Callable[[Sekka], Callable[[str], object]], list[str]]]:
    """For each kind of call: how to make it on an engine, and its inputs."""
    words, sentences = [case.typed for case in mistyped(sekka, 600)], inputs.sentences(200)
    keys = [key for text in sentences[:100] for key in (*text.capitalize(), "ctrl+g")]
    return {
        "search": (lambda engine: engine.search, words),
        "convert a word": (lambda engine: engine.convert, words),
        "convert a phrase": (lambda engine: partial(engine.convert, limit=1, kana_first=False), sentences),
        "key press": (lambda engine: engine.session().press, keys),
        "complete": (lambda engine: engine.complete, [word[:4] for word in words]),
    }


def _compare(inputs: Inputs, home: Path) -> dict[str, tuple[float, float]]:
    """Median milliseconds of each kind of call and of a start: on the bundled data alone, and on `home`."""
    medians = {}
    with Sekka(inputs.home) as plain, Sekka(home) as loaded:
        for name, (call_on, texts) in _work(inputs, plain).items():
            without, with_data = race({"plain": call_on(plain), "loaded": call_on(loaded)}, texts).values()
            medians[name] = without.median, with_data.median
    empty, full = processes(_start(inputs.home), _start(home), repeat=7)
    return medians | {"start": (1000 * empty.seconds, 1000 * full.seconds)}


def _show_comparison(title: str, medians: dict[str, tuple[float, float]]) -> dict[str, float]:
    ratios = {name: with_data / without for name, (without, with_data) in medians.items()}
    rows = [[name, *medians[name], ratio] for name, ratio in ratios.items()]
    show(f"{title}: medians, in ms", ["", "without", "with", "ratio"], rows)
    return ratios


def imports(inputs: Inputs) -> Iterator[Target]:
    with Sekka(inputs.home) as sekka:
        invented = invented_entries(9 * sekka.info().sources[0].entries)
    large = write_dictionary(invented, inputs.new_folder() / "invented")
    del invented
    debian = [path for path in sorted(_DEBIAN_DICTIONARIES.rglob("SKK-*")) if path.suffix != ".cdb"]
    loads = {"SKK-JISYO.L": [], "Debian's dictionaries": debian, "ten times L": [large]}
    if len(debian) < 10:
        skip("Debian's dictionaries; it needs skkdic-extra")
        del loads["Debian's dictionaries"]
    rows = []
    for name, files in loads.items():
        home = inputs.new_folder()
        built = process(home, "sekka", "import", *files) if files else process(home, "sekka", "info")
        disk = disk_megabytes(home)
        with Sekka(home) as loaded:
            entries = sum(source.entries for source in loaded.store.sources)
        ratios = _show_comparison(f"With {name}", _compare(inputs, home)) if files else {}
        start, small = processes(
            _start(inputs.home), _one_line_import(home, inputs.new_folder() / "line"), repeat=5
        )
        rows.append([name, len(files), entries, *built, disk, small.seconds])
        yield Target(
            f"a one-line import beside {name}: times a normal start", small.seconds / start.seconds, most=3
        )
        if files == debian:
            for work in ("convert a word", "convert a phrase", "key press"):
                yield Target(f"with {name}, {work}: times the bundled case", ratios[work], most=1.5)
        elif files:
            yield Target(f"importing {name}: seconds", built.seconds, most=35)
            yield Target(f"importing {name}: peak MB", built.megabytes, most=1000)
            yield Target(f"importing {name}: MB on disk", disk, most=600)
    header = ["dictionaries", "files", "entries", "seconds", "peak MB", "disk MB", "then one line, s"]
    show("Importing into an empty data folder (ten times L is L and generated entries)", header, rows)


def user_data(inputs: Inputs) -> Iterator[Target]:
    home = inputs.copy_of_home()
    entries = [(headword, words[:1]) for headword, words in invented_entries(_USER_WORDS + 100).items()]
    path = write_dictionary(dict(entries[:_USER_WORDS]), inputs.new_folder() / "words")
    imported, first = process(home, "sekka", "user", "import", path), _start(home)()
    medians = _compare(inputs, home)
    with Sekka(inputs.copy_of_home()) as plain, Sekka(home) as loaded:
        new_words = [
            (reading, words[0].text) for reading, words in entries[_USER_WORDS:] if not reading[-1].isascii()
        ]

        def register_on(sekka: Sekka) -> Callable[[tuple[str, str]], object]:
            def register_and_convert(new: tuple[str, str]) -> object:
                sekka.register(*new)
                return sekka.convert("Kanji")

            return register_and_convert

        without, with_data = race(
            {"plain": register_on(plain), "loaded": register_on(loaded)}, new_words
        ).values()
    medians["register, then convert"] = without.median, with_data.median
    took = f"importing them took {imported.seconds:.1f} s, and the next start {first.seconds:.1f} s"
    ratios = _show_comparison(f"With {_USER_WORDS:,} generated user words ({took})", medians)
    for work in ("complete", "register, then convert", "start"):
        yield Target(f"with {_USER_WORDS:,} user words, {work}: times the empty case", ratios[work], most=2)


def training(inputs: Inputs) -> Iterator[Target]:
    home, path = inputs.copy_of_home(), inputs.new_folder() / "prose.txt"
    characters = path.write_text(invented_prose(_PROSE_CHARACTERS), "utf-8")
    trained = process(home, "sekka", "train", path)
    took = f"which took {trained.seconds:.1f} s and {trained.megabytes:.0f} MB"
    _show_comparison(f"After training on {characters:,} generated characters, {took}", _compare(inputs, home))
    yield Target("training: million characters a second", characters / trained.seconds / 1e6, least=1)
