import os
import shutil
from pathlib import Path

import pytest

from tests.frontends.ibus.clients import BareClient
from tests.frontends.ibus.desktop import Desktop, create_user_shell, is_available, wait_until


def create_user(parent_directory, data_directory):
    if not is_available():
        pytest.skip("needs IBus, its Python bindings, GTK 3, Xvfb and xdotool")
    home_directory = parent_directory / "山田 <&'%> home"
    home_directory.mkdir()
    return create_user_shell(home_directory, data_directory)


@pytest.fixture
def user(tmp_path, home):
    return create_user(tmp_path, home)


@pytest.fixture
def desktop(user):
    """Not yet logged in to."""
    with Desktop(user.environment) as opened:
        yield opened


@pytest.fixture(scope="module")
def shared_desktop(tmp_path_factory, built_home):
    """Logged in to, with Sekka selected and ready, and with an XIM server."""
    directory = tmp_path_factory.mktemp("desktop")
    data_directory = shutil.copytree(built_home, directory / "data", copy_function=os.link)
    user = create_user(directory, data_directory)
    user.output("sekka", "ibus", "install")
    user.output("sekka", "user", "add", "よしのや", "𠮷野家")
    user.output("sekka", "user", "add", "ぽちぽち", "●")
    Path(user.environment["HOME"], ".XCompose").write_text('<Multi_key> <q> <q> : "♪"\n')
    with Desktop(user.environment) as opened:
        opened.log_in()
        opened.select_sekka()
        opened.start("/usr/libexec/ibus-x11")
        wait_until(lambda: "@server=ibus" in opened.run("xprop", "-root", "XIM_SERVERS").stdout)
        with Desktop(opened.environment) as programs:
            BareClient(programs).wait_for_engine()
        yield opened


@pytest.fixture
def screen(shared_desktop):
    """The shared desktop. The programs that a test starts through this are stopped after it."""
    with Desktop(shared_desktop.environment) as opened:
        yield opened
