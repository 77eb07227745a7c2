"""Compiles each module of sekka that has a .pxd beside it, when a wheel or an editable install is built."""

import hashlib
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_DIRECTIVES = [
    "annotation_typing=False",  # the annotations are for mypy; the C types are in the .pxd
    "infer_types=True",
    "boundscheck=False",
    "wraparound=False",
    "initializedcheck=False",
    "cdivision=True",
]
# Without fused multiply-adds, costs come out the same on every processor.
_FLAGS = ["-shared", "-fPIC", "-O3", "-g0", "-DNDEBUG", "-fwrapv", "-ffp-contract=off", "-w"]
_ZIG = [sys.executable, "-m", "ziglang", "cc", "-mcpu=baseline"]
_SUFFIX: str = sysconfig.get_config_var("EXT_SUFFIX")
# Cython generates this module. It has the memoryview code that every other module would repeat.
_SHARED_MODULE = Path("sekka/_cython_runtime.py")
_CACHE_DIRECTORY_NAME = ".build_cache"


def _works(compiler: list[str]) -> bool:
    """Being there is not enough: macOS has a cc that only offers to install one, and gcc may lack libc."""
    with TemporaryDirectory() as folder:
        Path(folder, "probe.c").write_text("#include <stdlib.h>\nint probe(void) { return rand(); }\n")
        try:
            command = [*compiler, *_FLAGS, "probe.c", "-o", "probe.so"]
            return subprocess.run(command, cwd=folder, capture_output=True).returncode == 0
        except OSError:
            return False


@cache
def _system_compiler() -> list[str] | None:
    names = [os.environ.get("CC"), sysconfig.get_config_var("CC"), "cc", "gcc", "clang"]
    return next(filter(_works, map(shlex.split, filter(None, names))), None)


def _python_flags() -> list[str]:
    headers = Path(sysconfig.get_path("include"))
    if not (headers / "Python.h").is_file():
        sys.exit(f"Sekka needs Python's C headers, which are not in {headers}: install python3-dev")
    if sys.platform == "win32":
        return [
            f"-I{headers}",
            str(Path(sys.base_prefix, "libs", "python{}{}.lib".format(*sys.version_info))),
        ]
    return [f"-I{headers}", *(["-undefined", "dynamic_lookup"] if sys.platform == "darwin" else [])]


def _hash_inputs(root: Path, source: Path) -> str:
    """Return a digest of everything that determines the extension module for `source`."""
    # The shared module has no source: it depends on the toolchain alone.
    paths = [] if source == _SHARED_MODULE else [root / source, *sorted(root.glob("sekka/**/*.pxd"))]
    files = [(path.relative_to(root).as_posix(), path.read_bytes()) for path in paths]
    toolchain = metadata.version("cython"), sys.version, _system_compiler(), _DIRECTIVES, _FLAGS
    return hashlib.sha256(repr((files, toolchain)).encode()).hexdigest()


def _compile(root: Path, source: Path, cache_directory: Path) -> Path:
    """Return the cached extension module for `source`, which is relative to `root`; build it on a miss."""
    cached_module = cache_directory / (_hash_inputs(root, source) + _SUFFIX)
    if not cached_module.exists():
        with TemporaryDirectory(dir=cache_directory) as build_directory:
            c_file, module = Path(build_directory, "module.c"), Path(build_directory, "module" + _SUFFIX)
            cython = [sys.executable, "-m", "cython", "-3", "-I", ".", "-X", ",".join(_DIRECTIVES)]
            if source == _SHARED_MODULE:
                c_file = c_file.with_stem(source.stem)
                arguments = ["--generate-shared", str(c_file)]
            else:
                arguments = [
                    "--shared",
                    ".".join(_SHARED_MODULE.with_suffix("").parts),
                    str(source),
                    "-o",
                    str(c_file),
                ]
            subprocess.run([*cython, *arguments], cwd=root, check=True)
            compiler = _system_compiler() or _ZIG
            subprocess.run([*compiler, *_FLAGS, c_file, *_python_flags(), "-o", module], check=True)
            module.replace(cached_module)  # atomic, so an interrupted build caches nothing
    return cached_module


class CompileHook(BuildHookInterface):  # type: ignore[type-arg]  # the parameters differ between versions
    def dependencies(self) -> list[str]:
        return [] if _system_compiler() else ["ziglang>=0.14"]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        sources = [path.with_suffix(".py") for path in root.glob("sekka/**/*.pxd")]
        # The longest first, so that no core waits for it at the end.
        sources = sorted(filter(Path.exists, sources), key=lambda path: -path.stat().st_size)
        sources = [_SHARED_MODULE, *(path.relative_to(root) for path in sources)]
        self._temporary_directory = TemporaryDirectory()  # holds the cache if `root` is read-only
        cache_parent = root if os.access(root, os.W_OK) else Path(self._temporary_directory.name)
        cache_directory = cache_parent / _CACHE_DIRECTORY_NAME
        cache_directory.mkdir(exist_ok=True)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            modules = pool.map(lambda source: _compile(root, source, cache_directory), sources)
            targets = {
                module: source.with_suffix(_SUFFIX) for module, source in zip(modules, sources, strict=True)
            }
        for stale_module in set(cache_directory.glob(f"*{_SUFFIX}")) - targets.keys():
            stale_module.unlink(missing_ok=True)
        if version == "editable":
            # A module whose .pxd is gone would hide its source. Unlinking also spares running programs.
            for old in root.glob(f"sekka/**/*{_SUFFIX}"):
                old.unlink()
            for module, target in targets.items():
                shutil.copy(module, root / target)
        else:
            build_data["force_include"].update(
                {str(module): path.as_posix() for module, path in targets.items()}
            )
            build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._temporary_directory.cleanup()
