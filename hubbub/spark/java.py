"""Checks for a Java that Spark runs on. `make` runs this before anything is installed."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from hubbub.errors import InputError

_INSTALL_JAVA = {
    "linux": "sudo apt-get install default-jre-headless (or: sudo dnf install java-21-openjdk)",
    "darwin": "brew install --cask temurin@21",
    "win32": "winget install EclipseAdoptium.Temurin.21.JRE",
}


def check_java() -> None:
    """Refuse, with the command that installs it, if there is no Java that Spark runs on."""
    home = os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=str(Path(home, "bin")) if home else None)
    if java is None:
        found = f"JAVA_HOME ({home}) holds none" if home else "none is installed"
    else:
        said = subprocess.run([java, "-version"], capture_output=True, text=True).stderr
        version = re.search(r'version "(\d+)', said)
        if version and int(version[1]) >= 17:
            return
        found = f"{java} is older or does not run"
    command = _INSTALL_JAVA.get(sys.platform, _INSTALL_JAVA["linux"])
    raise InputError(f"Spark needs Java 17 or later, and {found}. Install it with: {command}")


if __name__ == "__main__":
    try:
        check_java()
    except InputError as error:
        sys.exit(str(error))
