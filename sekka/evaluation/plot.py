"""Draws a report. Needs the `plot` extra."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from sekka.api import StrPath
from sekka.errors import FileError, SekkaError
from sekka.evaluation.report import Report
from sekka.files import reason

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FORMATS = (".png", ".svg", ".pdf", ".jpg", ".jpeg")
_BARS = {"top1": ("top-1", "#08519c"), "top5": ("top-5", "#4292c6"), "top10": ("top-10", "#9ecae1")}


def check_plottable(path: StrPath) -> None:
    """Raise now what `plot` would raise after a long run."""
    if find_spec("matplotlib") is None:
        raise SekkaError(
            'plotting needs matplotlib: run `pip install ".[plot]"` in a clone, or `pip install matplotlib`'
        )
    if Path(path).suffix.lower() not in _FORMATS:
        raise FileError(f"{path}: a plot's name must end in one of {', '.join(_FORMATS)}")
    if not Path(path).parent.is_dir():
        raise FileError(f"{path}: no such folder")


def _draw_comparison(axes: Axes, report: Report) -> None:
    overall = [ranker.overall for ranker in report.rankers.values()]
    for offset, (name, (label, colour)) in enumerate(_BARS.items(), -1):
        values = [getattr(figures, name) for figures in overall]
        errors = [
            [abs(figures.intervals[name][side] - getattr(figures, name)) for figures in overall]
            for side in (0, 1)
        ]
        places = [at + 0.28 * offset for at in range(len(overall))]
        bars = axes.bar(
            places, values, 0.26, yerr=errors, label=label, color=colour, error_kw={"linewidth": 0.8}
        )
        axes.bar_label(bars, fmt="%.0f", fontsize=8, padding=1)
    labels = [
        f"{name}\n{figures.median_ms:.2f} ms" for name, figures in zip(report.rankers, overall, strict=True)
    ]
    axes.set_xticks(range(len(overall)), labels)
    axes.set(title="Rankers, with 95 % intervals and median time", ylabel="intended word found (%)")


def _draw_sweep(axes: Axes, report: Report) -> None:
    lengths = [max(figures.mean_length, 0.01) for figures in report.sweep.values()]
    for name, (label, colour) in {"anywhere": ("anywhere in the list", "#d95f02"), **_BARS}.items():
        axes.plot(
            lengths,
            [getattr(figures, name) for figures in report.sweep.values()],
            "o-",
            label=label,
            color=colour,
        )
    for length, (threshold, figures) in zip(lengths, report.sweep.items(), strict=True):
        axes.annotate(
            threshold,
            (length, figures.anywhere),
            (-8, 7),
            textcoords="offset points",
            ha="center",
            fontsize=8,
        )
    axes.set(title="jaro-winkler, by threshold", xlabel="mean list length (words)", xscale="log")
    axes.margins(x=0.08)  # room for the first label
    axes.xaxis.set_major_formatter("{x:g}")


def plot(report: Report, path: StrPath) -> None:
    """Save the comparison of rankers and, if the report has one, the sweep."""
    check_plottable(path)
    from matplotlib.figure import Figure

    panels = [_draw_comparison, _draw_sweep] if report.sweep else [_draw_comparison]
    figure = Figure(figsize=(6 * len(panels), 4.4), layout="constrained")
    for number, draw in enumerate(panels, 1):
        axes = figure.add_subplot(1, len(panels), number)
        draw(axes, report)
        axes.set_ylim(0, 106)
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(loc="upper left", frameon=False, fontsize=9)
    figure.suptitle(f"{report.cases:,} cases" + ("" if report.seed is None else ", slips simulated"))
    try:
        figure.savefig(path, dpi=110)
    except OSError as error:
        raise FileError(f"{path}: {reason(error)}") from error
