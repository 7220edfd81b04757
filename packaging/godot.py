#!/usr/bin/env python3
"""Makes the zip of the Godot add-on for the system that it runs on, and prints its path."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from archive import ROOT, Package, copy, notices, output_of, write

HOME = ROOT / "engines/godot"
MANIFEST = ("--manifest-path", str(HOME / "Cargo.toml"))
# By a part of Rust's name for the system: Godot's name for it, and the library's.
SYSTEMS = {
    "linux": ("linux", "libethogram_godot.so"),
    "darwin": ("macos", "libethogram_godot.dylib"),
    "windows": ("windows", "ethogram_godot.dll"),
}
PROCESSORS = {"x86_64": "x86_64", "aarch64": "arm64"}
PREFACE = """\
The library in bin contains the work of others, under these licences. Ship this
file with your game.

These crates are by the godot-rust project, under the Mozilla Public License 2.0:
https://mozilla.org/MPL/2.0/. They are used unchanged, and their source is at
https://github.com/godot-rust/gdext. That licence covers only their own files.

{bindings}

The Rust standard library is by The Rust Project Developers, under the MIT or
Apache 2.0 licence.

Each other crate is listed next, and the licence texts that the crates hold follow
the list. Where a crate holds none, the copyright is its authors', and the terms
are those of LICENSE-MIT or LICENSE-APACHE beside this file, as its line says.
"""


def linked_crates(metadata: dict[str, Any]) -> list[Package]:
    """Other people's crates whose code is in the library."""
    tree = output_of("cargo", "tree", "--locked", *MANIFEST, "-e", "normal,no-proc-macro", "--prefix", "none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    return [it for it in metadata["packages"] if it["source"] and (it["name"], f"v{it['version']}") in linked]


def third_parties(crates: list[Package]) -> str:
    """The bindings hold no text of their licence, so the preface stands for it."""
    bindings = [crate for crate in crates if crate["name"].startswith("godot")]
    names = "\n".join(f"  {crate['name']} {crate['version']}" for crate in bindings)
    return notices([crate for crate in crates if crate not in bindings], PREFACE.format(bindings=names))


def place_of_library(system: str) -> Path:
    """Where ethogram.gdextension looks for it."""
    parts = system.split("-")
    known = [SYSTEMS[part] for part in parts if part in SYSTEMS]
    if not known or parts[0] not in PROCESSORS:
        sys.exit(f"The add-on has no place for a library of {system}.")
    platform, name = known[0]
    return Path("bin", f"{platform}-{PROCESSORS[parts[0]]}", name)


def gather(library: Path, place: Path, metadata: dict[str, Any], addon: Path) -> None:
    shutil.copytree(HOME / "addon", addon)
    copy(library, addon / place)
    copy(ROOT / "docs/godot.md", addon / "README.md")
    for name in ("LICENSE-MIT", "LICENSE-APACHE"):
        copy(ROOT / name, addon / name)
    write(third_parties(linked_crates(metadata)), addon / "THIRD-PARTY.txt")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--library", type=Path, help="pack this one, instead of making a release build")
    parser.add_argument("--into", type=Path, help="the folder for the zip, instead of target/archive")
    arguments = parser.parse_args()

    system = output_of("rustc", "--print", "host-tuple").strip()
    place = place_of_library(system)
    metadata = json.loads(
        output_of("cargo", "metadata", "--locked", *MANIFEST, "--format-version=1", "--filter-platform", system)
    )
    if not arguments.library:
        output_of("cargo", "build", "--locked", "--release", *MANIFEST)
    library = (arguments.library or Path(metadata["target_directory"], "release", place.name)).resolve()
    if not library.is_file():
        sys.exit(f"{library} is not a file. Build it, or leave out --library.")

    version = next(it["version"] for it in metadata["packages"] if it["name"] == "ethogram-godot")
    base = (arguments.into or ROOT / "target/archive").resolve() / f"ethogram-godot-{version}-{system}"
    with tempfile.TemporaryDirectory() as scratch:
        gather(library, place, metadata, Path(scratch, "addons/ethogram"))
        print(shutil.make_archive(str(base), "zip", scratch, "addons"))


if __name__ == "__main__":
    try:
        main()
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"No zip was made. {error}")
