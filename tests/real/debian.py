"""Unpacks Debian packages into `.cache`, so that no service is installed or started."""

import fcntl
import subprocess

from tests.harness import ROOT


def unpacked(*packages):
    """The folder that stands for `/`. Its package lists are its own too, so it needs no root."""
    folder = ROOT / ".cache" / "debian" / "+".join(packages)
    (folder / "lists" / "partial").mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "complete").exists():
            options = (f"Dir::State::Lists={folder}/lists", f"Dir::Cache={folder}", "APT::Sandbox::User=root")
            apt = ["apt-get", "-qq", *(word for option in options for word in ("-o", option))]
            subprocess.run([*apt, "update"], check=True)
            subprocess.run([*apt, "download", *packages], cwd=folder, check=True)
            for package in folder.glob("*.deb"):
                subprocess.run(["dpkg-deb", "--extract", package, folder / "root"], check=True)
            (folder / "complete").touch()
    return folder / "root"
