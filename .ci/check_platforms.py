"""Check that an install needs no compiler on Windows and Macs. It reads metadata alone.

pip takes the newest release that is allowed, even if that has no wheel for the computer. So the
versions are chosen first, and only then must each have a wheel.
"""

import configparser
import subprocess
import sys
from itertools import product
from pathlib import Path

PLATFORMS = ("x86_64-pc-windows-msvc", "x86_64-apple-darwin", "aarch64-apple-darwin")
UNSUPPORTED = {("x86_64-apple-darwin", "3.14")}  # Numba has no wheel for the two together.
PYTHON = "Programming Language :: Python :: "


def resolve(requirements: str, platform: str, python: str, *options: str) -> str:
    command = [sys.executable, "-m", "uv", "pip", "compile", "-", "--quiet", "--system-certs"]
    command += ["--python", sys.executable, "--python-platform", platform]
    command += ["--python-version", python, *options]
    done = subprocess.run(command, input=requirements, stdout=subprocess.PIPE, encoding="utf-8")
    if done.returncode:
        sys.exit(f"arabsent does not install from wheels on {platform} with Python {python}.")
    return done.stdout


setup = configparser.ConfigParser()
setup.read(Path(__file__).parent.parent / "setup.cfg", "utf-8")
classifiers = setup["metadata"]["classifiers"].splitlines()
pythons = [line.removeprefix(PYTHON) for line in classifiers if line.startswith(PYTHON + "3.")]
for platform, python in product(PLATFORMS, pythons):
    if (platform, python) not in UNSUPPORTED:
        chosen = resolve(setup["options"]["install_requires"], platform, python)
        resolve(chosen, platform, python, "--only-binary", ":all:")
print("The core resolves to wheels alone on Windows and on both kinds of Mac.")
