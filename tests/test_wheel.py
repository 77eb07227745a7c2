"""Building and installing: the wheel, the compiled modules, and the checkout's own environment."""

import shutil
import sys
import sysconfig
import zipfile

import pytest

from scripts.environment import installation_digest, is_venv_outdated
from tests.support import ROOT, Shell, write

SUFFIX = sysconfig.get_config_var("EXT_SUFFIX")
SMALL_PROJECT = """
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"
[project]
name = "sekka"
version = "0"
[tool.hatch.build.targets.wheel]
dev-mode-dirs = ["."]
packages = ["sekka"]
[tool.hatch.build.targets.wheel.hooks.custom]
path = "scripts/build_hook.py"
"""
BUILD_EDITABLE = "python", "-c", "from hatchling.build import *; build_editable('dist')"
RUNTIME = f"sekka/_cython_runtime{SUFFIX}"
PRINT_RESULT = "from sekka import fast; print(fast.twice(bytes([21])), fast.__file__)"


@pytest.fixture(scope="module")
def built_project(tmp_path_factory):
    """The real hook, with one small module in its build cache. A memoryview needs Cython's shared runtime."""
    root = tmp_path_factory.mktemp("project")
    for directory in ("scripts", "sekka"):
        (root / directory).mkdir()
    shutil.copy(ROOT / "scripts/build_hook.py", root / "scripts")
    write(root / "pyproject.toml", SMALL_PROJECT)
    write(root / "sekka/__init__.py", "")
    write(root / "sekka/fast.pxd", "cpdef int twice(const unsigned char[::1] numbers)\n")
    write(root / "sekka/fast.py", "def twice(numbers: bytes) -> int:\n    return 2 * numbers[0]\n")
    Shell(root / "home").output(*BUILD_EDITABLE, cwd=root)
    for module in root.glob(f"sekka/*{SUFFIX}"):
        module.unlink()
    return root


@pytest.fixture
def project(built_project, tmp_path):
    return shutil.copytree(built_project, tmp_path / "project")


def test_the_wheel_works_outside_the_checkout(tmp_path):
    shell = Shell(tmp_path / "home", PYTHONPATH=str(tmp_path / "site"))
    shell.output("python", "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    path = next(tmp_path.glob("*.whl"))
    with zipfile.ZipFile(path) as wheel:
        wheel.extractall(tmp_path / "site")
        compiled = sorted(name for name in wheel.namelist() if name.endswith((SUFFIX, ".c")))
    declared = [pxd.relative_to(ROOT).with_suffix(SUFFIX).as_posix() for pxd in ROOT.glob("sekka/**/*.pxd")]
    assert compiled == sorted([*declared, RUNTIME])
    assert not path.name.endswith("-any.whl")
    assert shell.output("sekka", "emacs-path", cwd=tmp_path).startswith(str(tmp_path / "site"))
    assert "雰囲気" in shell.output("aimai", "fuinki", cwd=tmp_path)
    assert "会議の資料" in shell.output("sekka", "convert", "Kaiginosiryou", cwd=tmp_path)
    assert (tmp_path / "site/sekka/frontends/aimai.el").is_file()
    assert (tmp_path / "site/sekka/dict/README.md").is_file()


def test_pip_installs_the_shared_runtime_with_the_modules(project, tmp_path):
    site = tmp_path / "site"
    shell = Shell(tmp_path / "home", PYTHONPATH=str(site))
    options = "--no-index", "--no-deps", "--no-build-isolation", "--target", site
    shell.output("python", "-m", "pip", "install", *options, project, env={"PYTHONWARNINGS": ""})
    assert (site / RUNTIME).is_file()
    assert shell.output("python", "-c", PRINT_RESULT, cwd=tmp_path) == f"42 {site / 'sekka/fast'}{SUFFIX}\n"


def test_an_editable_install_compiles_in_place_and_drops_old_modules(project):
    shell = Shell(project / "home")
    write(project / f"sekka/gone{SUFFIX}", "")
    shell.output(*BUILD_EDITABLE, cwd=project)
    assert set(project.glob(f"sekka/*{SUFFIX}")) == {project / RUNTIME, project / f"sekka/fast{SUFFIX}"}
    assert shell.output("python", "-c", PRINT_RESULT, cwd=project) == f"42 {project / 'sekka/fast'}{SUFFIX}\n"


def test_build_cache_is_reused_until_an_input_changes(project):
    shell = Shell(project / "home")

    def list_cache():
        return {(module.name, module.stat().st_mtime_ns) for module in (project / ".build_cache").iterdir()}

    def count_compiled_modules():
        cached_modules = list_cache()
        shell.output(*BUILD_EDITABLE, cwd=project)
        assert len(list_cache()) == 2
        return len(list_cache() - cached_modules)

    assert count_compiled_modules() == 0
    write(project / "sekka/fast.pxd", "cpdef long twice(const unsigned char[::1] numbers)\n")
    assert count_compiled_modules() == 1
    write(project / "sekka/fast.py", "def twice(numbers):\n    return 2 * numbers[0] + 1\n")
    assert count_compiled_modules() == 1
    assert shell.output("python", "-c", PRINT_RESULT, cwd=project).startswith("43 ")


@pytest.mark.parametrize(("version", "expected"), [("3.9.2", True), ("3.11.2", True), ("3.15.0", False)])
def test_venv_of_an_older_python_is_outdated(tmp_path, version, expected):
    write(tmp_path / "pyvenv.cfg", f"home = /usr/bin\nversion = {version}\n")
    assert is_venv_outdated(tmp_path) == expected


@pytest.mark.skipif(sys.platform == "win32" or not shutil.which("cc"), reason="needs a C compiler on PATH")
def test_ziglang_is_asked_for_only_without_a_compiler(project):
    program = "from hatchling.build import *; print(get_requires_for_build_wheel())"
    with_compiler, without = Shell(project / "home"), Shell(project / "home", PATH="", CC="")
    assert "ziglang" not in with_compiler.output("python", "-c", program, cwd=project)
    assert "ziglang" in without.output("python", "-c", program, cwd=project)


def test_only_a_compiled_source_calls_for_a_new_install(project):
    digests = [installation_digest(project)]
    write(project / "sekka/__init__.py", "# changed\n")
    assert installation_digest(project) == digests[0]
    for name in ("sekka/fast.py", "sekka/fast.pxd", "sekka/__init__.pxd", "pyproject.toml"):
        write(project / name, "# changed\n")
        digests.append(installation_digest(project))
    assert len(set(digests)) == 5
