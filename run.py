"""Set up .venv if need be, then run the tests, the notebooks or any kefu command.

python run.py chat | test | notebooks | COMMAND ...
"""

from __future__ import annotations

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
# Each of these needs the extra of the same name. `dev` only installs.
MODULES = {"test": ["pytest", "-n", "auto"], "notebooks": ["jupyterlab", "notebooks"], "dev": None}


def succeeds(*module: str) -> bool:
    return subprocess.run([PYTHON, "-m", *module], cwd=ROOT, check=False).returncode == 0


def install(extra: str | None) -> None:
    wanted = hashlib.sha256(b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")))
    stamp = VENV / f"installed-{extra or 'kefu'}"
    if stamp.exists() and stamp.read_text() == wanted.hexdigest():
        return
    print("Installing into .venv. This happens once.", file=sys.stderr, flush=True)
    if not (VENV / "installed-pip").exists():
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
        (VENV / "installed-pip").touch()
    what = ["install", "-q", "-c", "constraints.txt", "-e", f".[{extra}]" if extra else "."]
    # uv is much quicker, but only pip knows of a mirror that is set in pip's own configuration.
    quickly = succeeds("pip", "install", "-q", "--disable-pip-version-check", "uv") and succeeds(
        "uv", "pip", *what, "--python", PYTHON
    )
    if not (quickly or succeeds("pip", *what)):
        sys.exit("The installation failed. pip's message is above.")
    stamp.write_text(wanted.hexdigest())


def trust_the_course() -> None:
    """Jupyter hides the drawings and styles in saved outputs until their notebook is trusted."""
    succeeds("jupyter", "trust", *map(str, sorted(ROOT.glob("notebooks/[1-6]-*.ipynb"))))


def main(command: str = "--help", *arguments: str) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036  This file runs before pip has checked the version.
        sys.exit("kefu needs Python 3.11 or later.")
    install(command if command in MODULES else None)
    if (module := MODULES.get(command, ["kefu", command])) is None:
        return
    if command in MODULES:
        os.chdir(ROOT)
    if command == "notebooks":
        trust_the_course()
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            arguments = ("--allow-root", *arguments)  # As in most containers, where Jupyter would refuse to start.
    line = [PYTHON, "-m", *module, *arguments]
    if os.name == "nt":
        sys.exit(subprocess.call(line))
    os.execv(PYTHON, line)


if __name__ == "__main__":
    main(*sys.argv[1:])
