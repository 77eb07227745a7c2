"""Making the engine known to one user's IBus, without root.

IBus looks for engines only in the system's directory, or in those that $IBUS_COMPONENT_PATH lists, and only
when its cache is out of date. So the cache is written here, and the variable is set for when IBus
writes it anew.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from platformdirs import user_config_path, user_data_path

from sekka import __version__, resources
from sekka.errors import SekkaError
from sekka.files import replacing

_COMPONENT = "org.freedesktop.IBus.Sekka"
_SEARCH_PATH = "IBUS_COMPONENT_PATH"
_SYSTEM_PYTHON = "/usr/bin/python3"
_SYSTEM_CACHE = Path("/var/cache/ibus/bus/registry")
_BINDINGS = {"python3-gi": "import gi", "gir1.2-ibus-1.0": "import gi; gi.require_version('IBus', '1.0')"}


@dataclass(frozen=True)
class Installation:
    files: list[Path]
    # The command that IBus has to be started with, where a system-wide cache hides the user's.
    daemon_command: str | None


def _get_component_path() -> Path:
    return user_data_path("ibus") / "component" / "sekka.xml"


def _get_environment_path() -> Path:
    return user_config_path("environment.d") / "60-sekka-ibus.conf"


def _create_missing_package_error(package: str) -> SekkaError:
    return SekkaError(f"a system package is missing: install {package} (its name on Debian and Ubuntu)")


def _can_run(python: str, program: str) -> bool:
    command = [python, "-I", "-c", program]
    return bool(shutil.which(python)) and subprocess.run(command, capture_output=True).returncode == 0


def _find_python_with_bindings() -> str:
    pythons = [_SYSTEM_PYTHON, sys.executable]
    for package, program in _BINDINGS.items():
        if not (pythons := [python for python in pythons if _can_run(python, program)]):
            raise _create_missing_package_error(package)
    return pythons[0]


def _add_texts(parent: ElementTree.Element, **texts: str) -> None:
    for tag, text in texts.items():
        ElementTree.SubElement(parent, tag).text = text


def _build_component_xml(command: list[str]) -> str:
    about = {"description": "Modeless Japanese input that corrects typos", "license": "GPL-3.0-or-later"}
    component = ElementTree.Element("component")
    _add_texts(component, name=_COMPONENT, exec=shlex.join(command), version=__version__, **about)
    _add_texts(component, author="", homepage="", textdomain="")
    engine = ElementTree.SubElement(ElementTree.SubElement(component, "engines"), "engine")
    _add_texts(engine, name="sekka", longname="Sekka", language="ja", layout="default", symbol="石", **about)
    _add_texts(engine, icon_prop_key="InputMode")  # the panel shows this property's symbol
    ElementTree.indent(component)
    return ElementTree.tostring(component, encoding="unicode") + "\n"


def _list_other_directories(ibus: str) -> list[str]:
    """Where IBus would look for engines without Sekka."""
    listed = os.environ.get(_SEARCH_PATH, "").split(os.pathsep)
    others = [entry for entry in listed if entry and entry != str(_get_component_path().parent)]
    return others or [str(Path(ibus).resolve().parent.parent / "share/ibus/component")]


def _write_cache(ibus: str) -> str:
    """Have IBus list its engines anew. Returns the search path that it used."""
    own = _get_component_path().parent
    search_path = os.pathsep.join(_list_other_directories(ibus) + [str(own)] * own.is_dir())
    environment = os.environ | {_SEARCH_PATH: search_path}
    result = subprocess.run([ibus, "write-cache"], env=environment, capture_output=True, errors="replace")
    if result.returncode:
        raise SekkaError(f"ibus write-cache failed: {' '.join(result.stderr.split())}")
    return search_path


def _write_file(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(text)
    return path


def install(sekka_command: Path) -> Installation:
    """Register an engine that runs `sekka_command serve` on the current data directory. Raises SekkaError."""
    if not (ibus := shutil.which("ibus")):
        raise _create_missing_package_error("ibus")
    if re.search(r'[:$"\\\n]', str(_get_component_path())):
        raise SekkaError(
            f'{_SEARCH_PATH} cannot name {_get_component_path().parent}, as it holds one of : $ " \\'
        )
    server = ["env", f"SEKKA_HOME={resources.data_folder()}", str(sekka_command), "serve"]
    engine = [_find_python_with_bindings(), "-I", str(resources.IBUS_ENGINE), _COMPONENT, *server]
    component = _write_file(_get_component_path(), _build_component_xml(engine))
    search_path = _write_cache(ibus)
    environment = _write_file(_get_environment_path(), f'{_SEARCH_PATH}="{search_path}"\n')
    daemon = f"env {_SEARCH_PATH}={shlex.quote(search_path)} ibus-daemon -drx --cache refresh"
    return Installation([component, environment], daemon if _SYSTEM_CACHE.exists() else None)


def uninstall() -> list[Path]:
    """Undo `install`; the user's words stay. Returns the files that were removed."""
    files = [path for path in (_get_component_path(), _get_environment_path()) if path.exists()]
    for path in files:
        path.unlink()
    if files and (ibus := shutil.which("ibus")):
        _write_cache(ibus)
    return files
