#!/usr/bin/env python3
"""Makes the NuGet package and the Unity package, with the native library of this system, and prints their paths."""

from __future__ import annotations

import argparse
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import uuid
from pathlib import Path

from archive import ROOT, copy, notices, output_of, write
from c_library import MANIFEST, PREFACE

SOURCE = ROOT / "engines/csharp"
# The native library's file, and Unity's names for the system and for its players.
SYSTEMS = {
    "win32": ("ethogram.dll", "Windows", "Win64"),
    "darwin": ("libethogram.dylib", "OSX", "OSXUniversal"),
    "linux": ("libethogram.so", "Linux", "Linux64"),
}
# Scenes refer to a script by its GUID, which follows from this and its path. So neither may ever change.
GUIDS = uuid.UUID("6f1c2b0e-58d4-4a37-9c61-e7a90b3d24f8")
PLUGIN = """\
PluginImporter:
  serializedVersion: 2
  isPreloaded: 0
  isOverridable: 0
  platformData:
  - first:
      Any:
    second:
      enabled: 0
      settings: {{}}
  - first:
      Editor: Editor
    second:
      enabled: 1
      settings:
        CPU: {processor}
        DefaultValueInitialized: true
        OS: {system}
  - first:
      Standalone: {player}
    second:
      enabled: 1
      settings:
        CPU: {processor}
"""


def third_party_notices(host: str) -> str:
    metadata = json.loads(output_of("cargo", "metadata", *MANIFEST, "--format-version=1", "--filter-platform", host))
    tree = output_of("cargo", "tree", *MANIFEST, "-e", "normal,no-proc-macro", "--prefix", "none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    crates = [it for it in metadata["packages"] if it["source"] and (it["name"], f"v{it['version']}") in linked]
    return notices(crates, PREFACE)


def pack_for_nuget(built: Path, notice: Path, into: Path) -> Path:
    with tempfile.TemporaryDirectory() as scratch:
        options = (f"-p:NativeFolder={built}", f"-p:Notices={notice}", "--disable-build-servers", "--output", scratch)
        # It prints its errors on the standard output, which is kept for the paths.
        subprocess.run(["dotnet", "pack", SOURCE / "library", "-v:quiet", *options], check=True, stdout=sys.stderr)
        package = next(Path(scratch).glob("*.nupkg"))
        copy(package, into / package.name)
    return into / package.name


def write_meta_files(package: Path, importers: dict[Path, str]) -> None:
    """Unity cannot add them to a packed package, and ignores a file that has none."""
    for path in sorted(package.rglob("*")):
        place = path.relative_to(package)
        # Unity does not import what ends in a tilde, but copies a sample's files with their .meta files.
        if place.parts[0] == "Documentation~" or (place.parts[0] == "Samples~" and len(place.parts) < 3):
            continue
        details = "folderAsset: yes\n" if path.is_dir() else importers.get(path, "")
        guid = uuid.uuid5(GUIDS, place.as_posix()).hex
        write(f"fileFormatVersion: 2\nguid: {guid}\n{details}", path.with_name(f"{path.name}.meta"))


def gather_for_unity(built: Path, notice: Path, ethogram: str, host: str, package: Path) -> None:
    shutil.copytree(SOURCE / "unity", package)
    shutil.copytree(SOURCE / "library", package / "Runtime/Core", ignore=shutil.ignore_patterns("*.csproj"))
    for name in ("csharp.md", "unity.md"):
        copy(ROOT / "docs" / name, package / "Documentation~" / name)
    for licence in (ROOT / "LICENSE-MIT", ROOT / "LICENSE-APACHE", notice):
        copy(licence, package / licence.name)

    sample = package / "Samples~/Dungeon"
    export = (ethogram, "export", ROOT / "samples/dungeon.ethogram.json")
    output_of(*export, "--all", "--format", "json", "-o", sample / "Dungeon.ethogramcast")
    output_of(*export, "--format", "csharp", "-o", sample / "DungeonModel.cs")

    library, system, player = SYSTEMS[sys.platform]
    processor = "ARM64" if host.startswith("aarch64") else "x86_64"
    plugin = package / "Plugins" / system / processor / library
    copy(built / library, plugin)
    write_meta_files(package, {plugin: PLUGIN.format(system=system, player=player, processor=processor)})


def pack_for_unity(package: Path, into: Path) -> Path:
    manifest = json.loads((package / "package.json").read_text(encoding="utf-8"))
    path = into / f"{manifest['name']}-{manifest['version']}.tgz"
    with tarfile.open(path, "w:gz", compresslevel=6) as archive:
        archive.add(package, "package")
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--built", type=Path, help="pack the library in this folder, instead of making a release build")
    parser.add_argument("--ethogram", default="ethogram", help="the executable that exports the sample")
    parser.add_argument("--into", type=Path, default=ROOT / "target/archive", help="the folder for the packages")
    arguments = parser.parse_args()
    ethogram = shutil.which(arguments.ethogram)
    if ethogram is None:
        sys.exit(f"There is no executable called {arguments.ethogram}. Name Ethogram's with --ethogram.")

    target = ROOT / "engines/c/target"
    if arguments.built is None:
        output_of("cargo", "build", *MANIFEST, "--release", "--target-dir", target)
    built = (arguments.built or target / "release").resolve()
    into = arguments.into.resolve()
    host = output_of("rustc", "--print", "host-tuple").strip()
    with tempfile.TemporaryDirectory() as scratch:
        notice = Path(scratch) / "THIRD-PARTY.txt"
        write(third_party_notices(host), notice)
        print(pack_for_nuget(built, notice, into))
        package = Path(scratch) / "package"
        gather_for_unity(built, notice, os.path.abspath(ethogram), host, package)
        print(pack_for_unity(package, into))


if __name__ == "__main__":
    try:
        main()
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"The packages were not made. {error}")
