"""scripts/explain shows the conversions that `convert` gives, and accounts for their whole cost."""

import re

import pytest

from tests.support import ROOT, texts

COMMAND = "python", "-m", "scripts.explanation"


@pytest.mark.parametrize("rescore", [True, False])
def test_tables_add_up_to_the_costs_of_the_first_candidates(sekka, shell, rescore):
    typed, before = "KaiginoSjiryouwoOkuRimasu", "先日の"
    output = shell.output(*COMMAND, typed, "--before", before, *["--no-rescore"] * (not rescore), cwd=ROOT)
    _, *parts = re.split(r"^\d\. (.+)$", output, flags=re.M)
    headings, tables = parts[::2], parts[1::2]
    expected = texts(sekka.convert(typed, 3, before=before, rescore=rescore))[:3]
    assert [re.sub("[ ?]", "", heading) for heading in headings] == expected
    assert "?" in headings[0]
    for table in tables:
        _, *terms, (_, total) = [line.split() for line in table.splitlines() if line[:1].isalpha()]
        assert "connection" in [name for name, *_ in terms]
        assert sum(float(cost) for *_, cost in terms) == pytest.approx(
            float(total), abs=0.005 * (len(terms) + 1)
        )


def test_blank_text_is_refused(shell):
    assert "TEXT is blank" in shell.refusal(*COMMAND, " ", cwd=ROOT)
