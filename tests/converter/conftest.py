import pytest

from sekka.evaluation import PhraseCases
from tests.support import ROOT


@pytest.fixture(scope="session")
def cases(sekka):
    """Phrases and words of every kind, with simulated typos."""
    lines = (ROOT / "scripts/fitting/text/mail.txt").read_text("utf-8").splitlines()
    return list(PhraseCases(sekka, lines, 150, seed=1))
