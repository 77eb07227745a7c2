from dataclasses import replace

import pytest

from tests.ranking.pinned import (
    DEPTHS,
    TABLES,
    Pin,
    compute_share,
    find_regressions,
    open_sekka,
    rank_pin,
    read_pins,
    write_pins,
)

# Per cent within the first 1, 3 and 10. Rewriting the pins does not lower these.
MIN_SHARES = {
    "examples": (81, 92, 95),
    "generated": (77, 90, 95),
    "personal": (77, 89, 93),
    "phrases": (77, 89, 91),
    "unwanted": (90, 90, 90),
}


@pytest.mark.parametrize("table", TABLES, ids=lambda table: table.name)
def test_shares_reach_their_thresholds(built_home, table):
    pinned = read_pins(table)
    with open_sekka(table, built_home) as sekka:
        current = [rank_pin(sekka, pin) for pin in pinned]
    for depth, min_share in zip(DEPTHS, MIN_SHARES[table.stem], strict=True):
        assert compute_share(current, depth) >= min_share, f"top-{depth}"
    regressions = find_regressions(pinned, current)
    assert not regressions, "if this is intended, run `python -m tests.ranking.pinned` and read the diff"


@pytest.mark.parametrize(("case_count", "margin"), [(10, 3), (100, 10)])
def test_a_kind_may_lose_cases_up_to_its_margin(case_count, margin):
    """Another kind's gains offset nothing."""

    def create_pins(kind, first_count):
        return [Pin("a", "亜", kind, rank=1 if index < first_count else 2) for index in range(case_count)]

    def find_after_losing(lost_count):
        pinned = create_pins("drop", case_count) + create_pins("swap", 0)
        current = create_pins("drop", case_count - lost_count) + create_pins("swap", case_count)
        return find_regressions(pinned, current)

    assert find_after_losing(margin) == []
    assert find_after_losing(margin + 1) == [
        f"drop: top-1 fell from {case_count} to {case_count - margin - 1} of {case_count}"
    ]


@pytest.mark.parametrize(
    ("kind", "rank", "regresses"), [("never", 9, True), ("never-first", 2, False), ("never-first", 1, True)]
)
def test_a_forbidden_text_has_no_margin(kind, rank, regresses):
    pin = Pin("a", "亜", kind)
    assert bool(find_regressions([pin], [replace(pin, rank=rank)])) == regresses


def test_table_round_trip(tmp_path):
    pins = [Pin("a", "亜", "clean", "前", 3), Pin("i", "胃", "never")]
    write_pins(tmp_path / "t", pins)
    assert read_pins(tmp_path / "t") == pins
