"""Phrases and key presses, against libkkc and Mozc."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import batched, zip_longest

from scripts.benchmark.inputs import SENTENCE, Inputs
from scripts.benchmark.measure import Pipe, call, request, server, summary
from scripts.benchmark.peers import clear_mozc, has_peers, kkc, kkc_text, mozc, mozc_key, mozc_text
from scripts.benchmark.report import Target, show, skip
from sekka import Sekka
from sekka.evaluation import Case
from sekka.text import romaji

_BATCH_SIZE = 20
# (rescore, whether two sessions alternate)
_PRESS_MODES = {
    "no rescoring": (False, False),
    "no rescoring, two sessions": (False, True),
    "rescoring": (True, False),
    "rescoring, two sessions": (True, True),
}
_NEEDS_PEERS = "it needs Debian's libkkc-utils and emacs-mozc-bin"


def _timed(pipe: Pipe, line: bytes, seconds: list[float]) -> bytes:
    began = time.perf_counter()
    answer = pipe.ask(line)
    seconds.append(time.perf_counter() - began)
    return answer


def _convert_with_sekka(sekka: Sekka, rescore: bool, case: Case, seconds: list[float]) -> str:
    began = time.perf_counter()
    best = sekka.convert(case.typed, 1, before=case.before or "", kana_first=False, rescore=rescore)[0]
    seconds.append(time.perf_counter() - began)
    return best.text


def _convert_with_kkc(decoder: Pipe, case: Case, seconds: list[float]) -> str:
    """It is timed on the correct kana, and judged on the kana that were typed."""
    typed = romaji.to_kana(case.typed.lower())
    answer = _timed(decoder, (case.reading or typed).replace(" ", "").encode(), seconds)
    return kkc_text(answer if case.kind == "clean" else decoder.ask(typed.replace(" ", "").encode()))


def _convert_with_mozc(helper: Pipe, case: Case, seconds: list[float]) -> str:
    """Only the conversion is timed. A capital would switch Mozc to Latin letters, so it gets none."""
    for letter in case.typed.lower().replace(" ", ""):
        helper.ask(mozc_key(letter))
    answer = _timed(helper, mozc_key("space"), seconds)
    clear_mozc(helper)
    return mozc_text(answer)


def phrases(inputs: Inputs) -> Iterator[Target]:
    if not has_peers():
        skip(f"phrases; {_NEEDS_PEERS}")
        return
    if not inputs.phrases:
        skip("phrases; name some with --text or --cases")
        return
    speed, accuracy = [], []
    # One instance for each mode, so that neither reuses work that the other did on the same case.
    with Sekka(inputs.home) as plain, Sekka(inputs.home) as rescoring, kkc() as decoder, mozc() as helper:
        converters = {
            "no rescoring": partial(_convert_with_sekka, plain, False),
            "rescoring": partial(_convert_with_sekka, rescoring, True),
            "libkkc": partial(_convert_with_kkc, decoder),
            "Mozc": partial(_convert_with_mozc, helper),
        }
        for convert in converters.values():
            convert(Case(SENTENCE, ""), [])  # loading the models belongs to start-up
        for name, cases in inputs.phrases.items():
            seconds: dict[str, list[float]] = {label: [] for label in converters}
            correct_counts = dict.fromkeys(converters, 0)
            for batch in batched(cases, _BATCH_SIZE, strict=False):
                for label, convert in converters.items():
                    correct_counts[label] += sum(
                        convert(case, seconds[label]) == case.expected for case in batch
                    )
            times = {label: summary(durations) for label, durations in seconds.items()}
            plain_ratio, rescoring_ratio = (
                times["libkkc"].median / times[label].median for label in ("no rescoring", "rescoring")
            )
            cells = [f"{each.median:.2f} / {each.p99:.2f}" for each in times.values()]
            speed.append([name, *cells, plain_ratio, rescoring_ratio])
            accuracy.append(
                [name, len(cases), *(100 * count / len(cases) for count in correct_counts.values())]
            )
            min_ratio = 4 if all(case.kind == "clean" for case in cases) else 2.5
            yield Target(
                f"phrase, {name}, no rescoring: times as fast as libkkc", plain_ratio, least=min_ratio
            )
            yield Target(f"phrase, {name}, rescoring: times as fast as libkkc", rescoring_ratio, least=2)
    header = ["cases", *converters, "libkkc / no rescoring", "libkkc / rescoring"]
    show("Converting a phrase: median / 99th percentile, in ms", header, speed)
    show("First candidate exactly right, in per cent", ["cases", "count", *converters], accuracy)


def _type_into_sekka(pipe: Pipe, alternates: bool, texts: Sequence[str], seconds: list[float]) -> None:
    """If `alternates`, each text has a session of its own, and they get one key each in turn."""
    groups = [texts] if alternates else [[text] for text in texts]
    for group in groups:
        for keys in zip_longest(*group):
            for index, key in enumerate(keys):
                if key is None:
                    continue
                answer = _timed(pipe, request("press", key=key, session=str(index)), seconds)
                if b'"preview"' not in answer:
                    raise RuntimeError(f"no preview in {answer.decode()}")
        for index in range(len(group)):
            if call(pipe, "press", key="ctrl+g", session=str(index))["preedit"]:
                raise RuntimeError("ctrl+g did not drop the preedit")


def _type_into_mozc(helper: Pipe, texts: Sequence[str], seconds: list[float]) -> None:
    for text in texts:
        for key in text:
            _timed(helper, mozc_key(key), seconds)
        clear_mozc(helper)


def presses(inputs: Inputs) -> Iterator[Target]:
    """Both get the same lower-case letters, and both answer with a preview. Neither answer is parsed."""
    if not has_peers():
        skip(f"key presses; {_NEEDS_PEERS}")
        return
    with ExitStack() as stack:
        typists = {"Mozc": partial(_type_into_mozc, stack.enter_context(mozc()))}
        for label, (rescore, alternates) in _PRESS_MODES.items():
            home = inputs.copy_of_home()
            # Lower case is converted in full, as Mozc does.
            (home / "settings.toml").write_text(f"kana_first = false\nrescore = {str(rescore).lower()}\n")
            typists[label] = partial(_type_into_sekka, stack.enter_context(server(home)), alternates)
        for type_texts in typists.values():
            type_texts([SENTENCE.lower()], [])  # loading the models belongs to start-up
        seconds: dict[str, list[float]] = {label: [] for label in typists}
        for texts in batched(
            (text.lower().replace(" ", "") for text in inputs.sentences(300)), 2, strict=False
        ):
            for label, type_texts in typists.items():
                type_texts(texts, seconds[label])
    peer = summary(seconds["Mozc"])
    rows: list[list[object]] = [["mozc_emacs_helper", *peer, "-", "-"]]
    for label, (rescore, _) in _PRESS_MODES.items():
        own = summary(seconds[label])
        median_ratio, p99_ratio = peer.median / own.median, peer.p99 / own.p99
        rows.append([f"sekka serve, {label}", *own, median_ratio, p99_ratio])
        yield Target(
            f"key press, {label}: times as fast as Mozc, median", median_ratio, least=1 if rescore else 2
        )
        yield Target(f"key press, {label}: times as fast as Mozc, p99", p99_ratio, least=1)
    header = ["", "median", "p99", "worst", "Mozc / Sekka: median", "p99"]
    show(f"A key press as a round trip, in ms ({len(seconds['Mozc'])} presses)", header, rows)
