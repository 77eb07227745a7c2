import shlex
import subprocess
from pathlib import Path

import pytest

from sekka.errors import SekkaError
from sekka.frontends.ibus import install as installing
from tests.frontends.ibus.desktop import Desktop
from tests.support import BIN, write

ENVIRONMENT_GENERATOR = Path(
    "/usr/lib/systemd/user-environment-generators/30-systemd-environment-d-generator"
)


def list_engines_at_login(user, **environment):
    with Desktop(user.environment) as desktop:
        desktop.environment |= environment
        desktop.log_in()
        return set(desktop.list_engines())


def test_install_adds_the_engine_and_uninstall_removes_it(user):
    before = list_engines_at_login(user)  # which leaves a cache, as any earlier login has
    assert "sekka" not in before
    user.output("sekka", "ibus", "install")
    printed = user.output("sekka", "ibus", "install")
    assert "ibus restart" in printed
    assert list_engines_at_login(user) == before | {"sekka"}
    removed = user.output("sekka", "ibus", "uninstall")
    assert removed.replace("removed ", "wrote ").splitlines()[:2] == printed.splitlines()[:2]
    assert list_engines_at_login(user) == before
    assert not list(Path(user.environment["HOME"]).rglob("*sekka*"))
    assert user.output("sekka", "ibus", "uninstall") == "the engine was not installed\n"


@pytest.mark.skipif(not ENVIRONMENT_GENERATOR.exists(), reason="needs systemd")
def test_the_engine_outlives_the_cache(user):
    user.output("sekka", "ibus", "install")
    engines = list_engines_at_login(user)
    Path(user.environment["HOME"], ".cache/ibus/bus/registry").unlink()
    variables = subprocess.check_output([ENVIRONMENT_GENERATOR], env=user.environment, text=True)
    environment = dict(assignment.split("=", 1) for assignment in shlex.split(variables))
    assert list_engines_at_login(user, **environment) == engines


def test_a_missing_ibus_is_named(user):
    assert "install ibus " in user.refusal("sekka", "ibus", "install", env={"PATH": str(BIN)})
    assert not list(Path(user.environment["HOME"]).iterdir())


@pytest.mark.parametrize(("lacks", "package"), [("import gi", "python3-gi"), ("IBus", "gir1.2-ibus-1.0")])
def test_missing_bindings_are_named(user, tmp_path, monkeypatch, lacks, package):
    python = write(tmp_path / "python3", f'#!/bin/sh\ncase "$*" in *"{lacks}"*) exit 1;; esac\n')
    python.chmod(0o755)
    monkeypatch.setattr(installing, "_SYSTEM_PYTHON", str(python))
    monkeypatch.setattr("sys.executable", str(python))
    monkeypatch.setattr("os.environ", user.environment)
    with pytest.raises(SekkaError, match=f"install {package} "):
        installing.install(BIN / "sekka")
