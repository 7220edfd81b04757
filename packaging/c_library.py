#!/usr/bin/env python3
"""Makes an archive of the C library for the system that it runs on, and prints its path."""

from __future__ import annotations

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from archive import ROOT, copy, notices, output_of, pack, write

SOURCE = ROOT / "engines/c"
MANIFEST = ("--locked", "--manifest-path", SOURCE / "Cargo.toml")
LIBRARIES = {
    "win32": ["lib/ethogram.lib", "lib/ethogram.dll.lib", "bin/ethogram.dll"],
    "darwin": ["lib/libethogram.a", "lib/libethogram.dylib"],
    "linux": ["lib/libethogram.a", "lib/libethogram.so"],
}
PREFACE = """\
The library contains the Rust standard library, by The Rust Project Developers,
under the MIT or Apache 2.0 licence, and these crates. Their licence texts follow.
"""


def gather(built: Path, version: str, metadata: dict[str, Any], folder: Path) -> None:
    """Lays the files out as under /usr/local, where CMake looks."""
    for place in LIBRARIES[sys.platform]:
        copy(built / Path(place).name, folder / place)
    shutil.copytree(SOURCE / "include", folder / "include")
    cmake = folder / "lib/cmake/Ethogram"
    copy(SOURCE / "cmake/EthogramConfig.cmake", cmake / "EthogramConfig.cmake")
    template = (SOURCE / "cmake/EthogramConfigVersion.cmake.in").read_text(encoding="utf-8")
    write(template.replace("@VERSION@", version), cmake / "EthogramConfigVersion.cmake")

    manual = folder / "share/doc/ethogram-c"
    for name in ("docs/c.md", "LICENSE-MIT", "LICENSE-APACHE"):
        copy(ROOT / name, manual / Path(name).name)
    tree = output_of("cargo", "tree", *MANIFEST, "-e", "normal,no-proc-macro", "--prefix", "none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    crates = [it for it in metadata["packages"] if it["source"] and (it["name"], f"v{it['version']}") in linked]
    write(notices(crates, PREFACE), manual / "THIRD-PARTY.txt")


def make_archive(built: Path | None, into: Path) -> str:
    system = output_of("rustc", "--print", "host-tuple").strip()
    metadata = json.loads(output_of("cargo", "metadata", *MANIFEST, "--format-version=1", "--filter-platform", system))
    if built is None:
        output_of("cargo", "build", *MANIFEST, "--release")
        built = Path(metadata["target_directory"]) / "release"
    version = next(it["version"] for it in metadata["packages"] if it["name"] == "ethogram-c")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "ethogram-c"
        gather(built, version, metadata, folder)
        return pack(folder, into.resolve() / f"ethogram-c-{version}-{system}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--built", type=Path, help="pack the libraries in this folder, instead of making a release build"
    )
    parser.add_argument("--into", type=Path, default=ROOT / "target/archive", help="the folder for the archive")
    arguments = parser.parse_args()
    print(make_archive(arguments.built, arguments.into))


if __name__ == "__main__":
    try:
        main()
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"No archive was made. {error}")
