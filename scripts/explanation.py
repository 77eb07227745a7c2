"""The features, weights and costs of an input's best hypotheses. Run it through scripts/explain."""

from typing import NamedTuple

import click
from tabulate import SEPARATING_LINE, tabulate

from sekka import InputError, Sekka, Settings
from sekka.cli.common import Program
from sekka.converter.converter import ConversionState, Converter
from sekka.converter.request import ConversionRequest
from sekka.decoder.features import UNIT_FEATURES
from sekka.decoder.hypothesis import Hypothesis
from sekka.lexicon.bundled import Bundled
from sekka.models.weights import Weights, load_weights


class Term(NamedTuple):
    """One feature's share of a hypothesis's cost."""

    feature: str
    value: float
    weight: float

    @property
    def cost(self) -> float:
        return self.value * self.weight


def list_terms(hypothesis: Hypothesis, weights: Weights) -> list[Term]:
    """Their costs add up to the hypothesis's. The rescorer's weights count only if it has been rescored."""
    decoder_weights = weights.features | dict.fromkeys(UNIT_FEATURES, 1.0)
    features = hypothesis.features
    is_rescored = not features.keys() <= decoder_weights.keys()
    added_weights = weights.rescorer if is_rescored else {}
    return [
        Term(name, value, decoder_weights.get(name, 0.0) + added_weights.get(name, 0.0))
        for name, value in features.items()
    ]


def rank_hypotheses(bundled: Bundled, request: ConversionRequest) -> list[Hypothesis]:
    """In the order of `convert`, with the bundled data and the default settings alone."""
    converter, state = Converter(bundled, [], Settings(), load_weights()), ConversionState()
    if (scope := converter.decode(state, request)) is None:
        raise InputError("TEXT is blank")
    return [item for item in converter.rank(state, scope) if isinstance(item, Hypothesis)]


def format_hypothesis(rank: int, hypothesis: Hypothesis, weights: Weights) -> str:
    """A heading with the words, in which ? marks a corrected one, and a table of the terms."""
    words = " ".join(node.text + "?" * bool(node.edits) for node in hypothesis.nodes)
    rows = [(*term, term.cost) for term in list_terms(hypothesis, weights)]
    table = tabulate(
        [*rows, SEPARATING_LINE, ("total", None, None, hypothesis.cost)],
        [*Term._fields, "cost"],
        floatfmt="z.2f",
    )
    return f"{rank}. {words}\n\n{table}"


@click.command(cls=Program)
@click.argument("text")
@click.option("--before", default="", help="The text left of the cursor.")
@click.option("--after", default="", help="The text right of the cursor.")
@click.option(
    "--limit", type=click.IntRange(min=1), default=3, show_default=True, help="How many hypotheses."
)
@click.option("--no-rescore", is_flag=True, help="Show the lattice's order and costs.")
def main(text: str, before: str, after: str, limit: int, no_rescore: bool) -> None:
    """Print each feature's value, weight and cost in the best conversions of TEXT.

    It uses the bundled data alone, and converts lower case fully. A rewriter may rank a hypothesis above a
    cheaper one.
    """
    request = ConversionRequest(text, before, after, limit, rescore=not no_rescore)
    with Sekka(user=False) as sekka:
        hypotheses = rank_hypotheses(Bundled(sekka.store.bundled_arrays), request)
        tables = [format_hypothesis(rank, one, load_weights()) for rank, one in enumerate(hypotheses, 1)]
    click.echo("\n\n".join(tables))


if __name__ == "__main__":
    main()
