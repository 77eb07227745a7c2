import os
import shutil

import pytest

from sekka import Sekka
from tests.small_data import write_small_data
from tests.support import ROOT, Shell

# For child processes. The exception is the import hook of PyGObject, on the system's Python.
os.environ["PYTHONWARNINGS"] = "error,ignore:DynamicImporter:ImportWarning"


@pytest.fixture(scope="session")
def built_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("built")
    Sekka(home).close()
    return home


@pytest.fixture(scope="session")
def sekka(built_home):
    """On the bundled dictionary, without user data."""
    with Sekka(built_home, user=False) as shared:
        yield shared


@pytest.fixture
def home(built_home, tmp_path):
    """A data folder of the test's own, with the store already in it."""
    return shutil.copytree(built_home, tmp_path / "home", copy_function=os.link)


@pytest.fixture
def own(home):
    with Sekka(home) as opened:
        yield opened


@pytest.fixture
def shell(home):
    return Shell(home)


@pytest.fixture(scope="session")
def small_package(tmp_path_factory, sekka):
    """A copy of the package whose bundled dictionary has three entries, so that a build is quick."""
    folder = tmp_path_factory.mktemp("small")
    shutil.copytree(ROOT / "sekka", folder / "sekka")
    write_small_data(folder / "dict", sekka.store.bundled_arrays)
    return folder


@pytest.fixture
def small(small_package, tmp_path):
    """Commands on the small dictionary, and an empty data folder."""
    return Shell(tmp_path / "small home 辞書 #?%", PYTHONPATH=str(small_package), PYTHONSAFEPATH="1")
