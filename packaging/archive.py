#!/usr/bin/env python3
"""Makes an archive of Ethogram for the system that it runs on, and prints its path."""

import argparse
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
EXECUTABLE = "ethogram.exe" if sys.platform == "win32" else "ethogram"
COMPLETIONS = {
    "bash": "share/bash-completion/completions/ethogram",
    "fish": "share/fish/vendor_completions.d/ethogram.fish",
    "zsh": "share/zsh/site-functions/_ethogram",
}
NOTICE_NAMES = ("licen", "unlicen", "copying", "copyright", "notice")
FONT_ENDINGS = (".otf", ".ttf")

Package = dict[str, Any]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target)


def write(text: str, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(text.encode())


def linked_crates(metadata: dict[str, Any]) -> list[Package]:
    """Other people's crates whose code is in the executable."""
    tree = output_of("cargo", "tree", "--locked", "-p", "ethogram", "-e", "normal,no-proc-macro", "--prefix", "none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    return [it for it in metadata["packages"] if it["source"] and (it["name"], f"v{it['version']}") in linked]


def notice_files(crate: Package) -> list[Path]:
    """A crate's licence files, and the texts that lie beside its fonts."""
    root = Path(crate["manifest_path"]).parent
    files = sorted(path for path in root.rglob("*") if path.is_file() and path.suffix != ".rs")
    font_folders = {path.parent for path in files if path.suffix in FONT_ENDINGS}
    return [
        path
        for path in files
        if any(part.lower().startswith(NOTICE_NAMES) for part in path.relative_to(root).parts)
        or (path.suffix == ".txt" and path.parent in font_folders)
    ]


def notices(crates: list[Package], preface: str = "") -> str:
    """Lists every crate, and then gives each different licence text once. The usual preface is the editor's."""
    lines = [preface or (ROOT / "packaging/notices.txt").read_text(encoding="utf-8")]
    users: dict[str, list[str]] = {}
    for crate in crates:
        name, licence, files = f"{crate['name']} {crate['version']}", crate["license"] or "", notice_files(crate)
        if not files and not any(usual in licence for usual in ("MIT", "Apache-2.0", "BSL-1.0")):
            sys.exit(f"{name} is under “{licence}” and holds no text of it. Add its notice to packaging/notices.txt.")
        authors = f", by {', '.join(crate['authors'])}" if crate["authors"] else ""
        lines.append(f"{name} ({licence}){authors}. {crate['repository'] or ''}".rstrip())
        for path in files:
            users.setdefault(path.read_text(encoding="utf-8", errors="replace").strip(), []).append(
                f"{name}: {path.name}"
            )
    for text, names in users.items():
        lines += ["", "=" * 79, *names, "-" * 79, text]
    return "\n".join(lines) + "\n"


def gather(executable: Path, metadata: dict[str, Any], folder: Path) -> None:
    """Lays the files out as under /usr/local or ~/.local."""
    copy(executable, folder / "bin" / EXECUTABLE)
    manual = folder / "share/doc/ethogram"
    shutil.copytree(ROOT / "docs", manual / "docs", ignore=shutil.ignore_patterns("*.sh", "*.py"))
    for name in ("README.md", "LICENSE-MIT", "LICENSE-APACHE", "app/assets/Inter-LICENSE.txt"):
        copy(ROOT / name, manual / name)
    write(notices(linked_crates(metadata)), manual / "THIRD-PARTY.txt")
    if sys.platform != "win32":
        for shell, place in COMPLETIONS.items():
            write(output_of(executable, "completions", shell), folder / place)
    if sys.platform == "linux":
        copy(ROOT / "packaging/ethogram.desktop", folder / "share/applications/ethogram.desktop")
        copy(ROOT / "app/assets/icon.png", folder / "share/icons/hicolor/128x128/apps/ethogram.png")


def pack(folder: Path, base: Path) -> str:
    if sys.platform == "win32":
        return shutil.make_archive(str(base), "zip", folder.parent, folder.name)
    base.parent.mkdir(parents=True, exist_ok=True)
    path = f"{base}.tar.gz"
    with tarfile.open(path, "w:gz") as archive:
        # Files only: given a folder's own entry, tar replaces a link of that name and resets the folder's permissions.
        for file in sorted(found for found in folder.rglob("*") if found.is_file()):
            archive.add(file, file.relative_to(folder.parent))
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--executable", type=Path, help="pack this one, instead of making a release build")
    parser.add_argument("--into", type=Path, help="the folder for the archive, instead of target/archive")
    arguments = parser.parse_args()

    system = output_of("rustc", "--print", "host-tuple").strip()
    metadata = json.loads(output_of("cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", system))
    target = Path(metadata["target_directory"])
    if not arguments.executable:
        output_of("cargo", "build", "--locked", "--release", "-p", "ethogram")
    executable = (arguments.executable or target / "release" / EXECUTABLE).resolve()
    if not executable.is_file():
        sys.exit(f"{executable} is not a file. Build it, or leave out --executable.")

    name = f"ethogram-{output_of(executable, '--version').split()[-1]}-{system}"
    base = (arguments.into or target / "archive").resolve() / name
    with tempfile.TemporaryDirectory() as scratch:
        gather(executable, metadata, Path(scratch) / name)
        print(pack(Path(scratch) / name, base))


if __name__ == "__main__":
    try:
        main()
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"No archive was made. {error}")
