"""Runs a program from the checkout's virtual environment, which is made on first use."""

import hashlib
import os
import platform
import re
import subprocess
import sys
import venv
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent.parent
_VENV = ROOT / ".venv"
_BIN = _VENV / ("Scripts" if os.name == "nt" else "bin")
_MIN_PYTHON_VERSION = (3, 15)


def installation_digest(root: Path) -> str:
    """Changes with whatever calls for a new install: the dependencies, and the compiled modules' sources."""
    declarations = sorted(root.glob("sekka/**/*.pxd"))
    sources = [path.with_suffix(".py") for path in declarations]
    digest = hashlib.sha256()
    for path in [root / "pyproject.toml", root / "scripts" / "build_hook.py", *declarations, *sources]:
        if path.exists():
            digest.update(bytes(path) + path.read_bytes())
    return digest.hexdigest()


def is_venv_outdated(venv_directory: Path) -> bool:
    """Return whether `venv_directory` was created by a Python older than the minimum version."""
    config_path = venv_directory / "pyvenv.cfg"
    config = config_path.read_text("utf-8") if config_path.exists() else ""
    match = re.search(r"^version(?:_info)? = (\d+)\.(\d+)", config, re.MULTILINE)
    return match is not None and (int(match[1]), int(match[2])) < _MIN_PYTHON_VERSION


def _prepare(extras: str) -> None:
    wanted = installation_digest(ROOT)
    stamp = _VENV / f"installed{extras.strip('[]')}"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    if sys.version_info < _MIN_PYTHON_VERSION:
        sys.exit(f"Sekka needs Python 3.15 or later, but {sys.executable} is {platform.python_version()}")
    print("setting up .venv and compiling (once)", file=sys.stderr)
    for other in _VENV.glob("installed*"):  # both kinds of install share the compiled modules
        if other.read_text() != wanted:
            other.unlink(missing_ok=True)
    try:
        if (is_outdated := is_venv_outdated(_VENV)) or not any(_BIN.glob("pip*")):
            venv.create(_VENV, clear=is_outdated, with_pip=True, symlinks=os.name != "nt")
        pip = [str(_BIN / "python"), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        subprocess.run(
            [*pip, "-e", f".{extras}"], cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr, check=True
        )
        # pip does not byte-compile an editable install. Under PYTHONDONTWRITEBYTECODE, every start would.
        subprocess.run([pip[0], "-m", "compileall", "-q", "sekka"], cwd=ROOT, stdout=sys.stderr, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"could not set up {_VENV}: {error}")
    stamp.write_text(wanted)


def run(program: str, *arguments: str, development: bool = False) -> NoReturn:
    """Become `program`, with this script's own arguments after `arguments`."""
    _prepare("[dev]" if development else "")
    command = [str(_BIN / program), *arguments, *sys.argv[1:]]
    if os.name == "nt":  # exec would return to the shell at once
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


def run_module(name: str) -> NoReturn:
    os.environ["PYTHONPATH"] = str(ROOT)
    run("python", "-m", name, development=True)
