import pytest

from sekka.lexicon.bundled import Bundled


@pytest.fixture(scope="module")
def bundled(sekka):
    return Bundled(sekka.store.bundled_arrays)
