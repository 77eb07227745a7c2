"""Cases with the rank that `convert` gave them when they were last pinned.

`python -m tests.ranking.pinned` rewrites the ranks and nothing else, so a change in ranking shows as a diff.
To add a case, add its row to a table in this directory and run that.
"""

import argparse
import shutil
from collections import Counter
from contextlib import contextmanager
from dataclasses import astuple, dataclass, fields, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from sekka import Sekka, import_dictionaries

TABLES = sorted(Path(__file__).parent.glob("*.tsv"))
PERSONAL = Path(__file__).parent / "personal"  # the user data of personal.tsv
DEPTHS = (1, 3, 10)
MIN_MARGIN, MARGIN_SHARE = 3, 0.1  # cases, and the share of a kind's cases


@dataclass(frozen=True)
class Pin:
    typed: str
    text: str
    kind: str  # `never` and `never-first` mark a text that must not be offered
    before: str = ""
    rank: int = 0  # 0: not in the list

    def is_good_within(self, depth):
        if self.kind == "never":
            return not self.rank
        if self.kind == "never-first":
            return self.rank != 1
        return 0 < self.rank <= depth

    @property
    def group(self):
        """Cases whose gains and losses may offset each other. Nothing offsets a forbidden text."""
        return f"{self.kind} {self.text} for {self.typed}" if self.kind.startswith("never") else self.kind


def read_pins(table):
    rows = [line.split("\t") for line in table.read_text("utf-8").splitlines()[1:]]
    return [Pin(*row[:4], *map(int, row[4:])) for row in rows]


def write_pins(table, pins):
    rows = [[field.name for field in fields(Pin)], *map(astuple, pins)]
    table.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows), "utf-8", newline="")


@contextmanager
def open_sekka(table, built_home):
    """The Sekka that a table is ranked with. It writes nothing to `built_home`."""
    if table.stem != PERSONAL.name:
        with Sekka(built_home, user=False) as sekka:
            yield sekka
        return
    with TemporaryDirectory() as scratch:
        home = shutil.copytree(built_home, Path(scratch, "home"))
        import_dictionaries([PERSONAL / "imported.jisyo"], home=home)
        with Sekka(home) as sekka:
            sekka.import_user(PERSONAL / "registered.jisyo")
            for choice in read_pins(PERSONAL / "choices.tsv"):
                offered = {
                    candidate.text: candidate for candidate in sekka.convert(choice.typed, None, False)
                }
                sekka.learn(offered[choice.text])
            yield sekka


def rank_pin(sekka, pin):
    texts = [candidate.text for candidate in sekka.convert(pin.typed, before=pin.before)]
    return replace(pin, rank=texts.index(pin.text) + 1 if pin.text in texts else 0)


def compute_share(pins, depth):
    """The per cent of `pins` that are good within the first `depth` candidates."""
    return 100 * sum(pin.is_good_within(depth) for pin in pins) / len(pins)


def get_margin(group, case_count):
    """How many good cases a group may lose. A forbidden text has no margin."""
    return 0 if group.startswith("never") else max(MIN_MARGIN, int(MARGIN_SHARE * case_count))


def find_regressions(pinned, current):
    """A line for each group that has lost more good cases than its margin, within the first 1, 3 or 10."""
    sizes = Counter(pin.group for pin in pinned)
    old, new = (
        Counter((pin.group, depth) for pin in pins for depth in DEPTHS if pin.is_good_within(depth))
        for pins in (pinned, current)
    )
    return [
        f"{group}: top-{depth} fell from {count} to {new[group, depth]} of {sizes[group]}"
        for (group, depth), count in old.items()
        if new[group, depth] < count - get_margin(group, sizes[group])
    ]


def _format_shares(pins):
    return " / ".join(f"{compute_share(pins, depth):.1f}" for depth in DEPTHS)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", help="a data directory without imports whose store can be reused")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        home = options.home or scratch
        Sekka(home, user=False).close()  # builds the store once for all tables
        for table in TABLES:
            pinned = read_pins(table)
            with open_sekka(table, home) as sekka:
                current = [rank_pin(sekka, pin) for pin in pinned]
            write_pins(table, current)
            summary = f"{table.name}: {_format_shares(pinned)} -> {_format_shares(current)}"
            print(summary, *find_regressions(pinned, current), sep="\n  ")


if __name__ == "__main__":
    main()
