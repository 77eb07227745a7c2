"""Fetching the packages of packages.tsv. Nothing in them is built or run."""

import hashlib
import shutil
import subprocess
import sys
import tarfile
import zipfile
from collections import Counter
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from tempfile import TemporaryDirectory

from sekka.resources import table_lines


@dataclass(frozen=True)
class Package:
    kind: str
    name: str
    version: str
    sha256: str
    wanted: str  # a pattern for the paths to unpack

    def download_command(self) -> list[str]:
        pin = f"{self.name}={self.version}"
        return {
            "deb": ["apt-get", "download", pin],
            "deb-src": ["apt-get", "source", "--download-only", pin],
            # pip would run the archive's setup.py.
            "pypi": [
                sys.executable,
                "-m",
                "unearth",
                pin.replace("=", "=="),
                "--no-binary",
                "--download",
                ".",
            ],
            "wheel": [sys.executable, "-m", "unearth", pin.replace("=", "=="), "--download", "."],
        }[self.kind]


def _download(package: Package, folder: Path) -> Path:
    result = subprocess.run(package.download_command(), cwd=folder, capture_output=True, text=True)
    if result.returncode:
        sys.exit(f"cannot download {package.name} {package.version}: {result.stderr.strip()}")
    for path in folder.iterdir():
        if hashlib.sha256(path.read_bytes()).hexdigest() == package.sha256:
            return path
    sys.exit(f"{package.name} {package.version} does not have its pinned checksum")


def _unpack(package: Package, archive: Path, folder: Path) -> None:
    if package.kind == "wheel":
        with zipfile.ZipFile(archive) as wheel:
            wheel.extractall(folder, [name for name in wheel.namelist() if fnmatchcase(name, package.wanted)])
        return
    if package.kind == "deb":
        with (archive.parent / "data.tar").open("wb") as data:
            subprocess.run(["dpkg-deb", "--fsys-tarfile", archive], stdout=data, check=True)
        archive = Path(data.name)
    with tarfile.open(archive) as tar:
        wanted = (member for member in tar if member.isfile() and fnmatchcase(member.name, package.wanted))
        tar.extractall(folder, wanted, filter="data")


def fetch(folder: Path) -> None:
    """Unpack each package into a directory of its name, unless it is there already.

    A package that is pinned at several versions gets a directory NAME-VERSION for each.
    """
    folder.mkdir(parents=True, exist_ok=True)
    lines = table_lines(Path(__file__).with_name("packages.tsv"))
    packages = {line: Package(*line.split("\t")) for line in lines}
    version_counts = Counter(package.name for package in packages.values())
    for line, package in packages.items():
        suffix = f"-{package.version}" if version_counts[package.name] > 1 else ""
        target = folder / (package.name + suffix)
        stamp = target / "pinned"
        if stamp.exists() and stamp.read_text() == line:
            continue
        print(f"fetching {package.name} {package.version}", file=sys.stderr)
        if stamp.exists():
            shutil.rmtree(target)
        with TemporaryDirectory() as downloads:
            _unpack(package, _download(package, Path(downloads)), target)
        stamp.write_text(line)
