"""Model-labelled cases with numbers or Latin text, and look-alikes without. No weight is fitted on them."""

import csv
from pathlib import Path


def list_misses(sekka, category):
    """Return the cases of `category` whose first candidate is wrong, and the number of all its cases."""
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as file:
        cases = [case for case in csv.DictReader(file, delimiter="\t") if case["category"] == category]
    results = [(case, sekka.convert(case["typed"], 1, kana_first=False)[0].text) for case in cases]
    return [(case["typed"], text) for case, text in results if text != case["expected"]], len(cases)
