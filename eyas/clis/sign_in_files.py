"""A device sign-in on disk. It counts only for the address that it was made for, as a stored key does."""

import shutil
from pathlib import Path
from urllib.parse import urlsplit

from eyas.clis.profile import Site
from eyas.clis.sign_in import DeviceProfile
from eyas.whole_files import write_whole

_MADE_FOR = "signed-in-for"


def keep(path: Path, content: bytes) -> None:
    """Whole or not at all, and for the daemon's user alone."""
    for folder in reversed([folder for folder in path.parents if not folder.exists()]):
        folder.mkdir(0o700, exist_ok=True)
    write_whole(path, content)


def store(site: Site, profile: DeviceProfile, run: Path) -> None:
    """Takes it over from the HOME of a login. Raises OSError."""
    files = profile.credentials(run)
    forget(site.home, profile)
    keep(site.home / _MADE_FOR, _origin(site).encode())
    for name, content in files.items():
        keep(site.home / profile.sign_in_folder / name, content)


def forget(home: Path, profile: DeviceProfile) -> None:
    if (folder := home / profile.sign_in_folder).is_symlink():
        folder.unlink()
    elif folder.exists():
        shutil.rmtree(folder)
    (home / _MADE_FOR).unlink(missing_ok=True)


def is_for(site: Site) -> bool:
    try:
        return (site.home / _MADE_FOR).read_text() == _origin(site)
    except FileNotFoundError:
        return True


def _origin(site: Site) -> str:
    address = urlsplit(site.base_url or "")
    return f"{address.scheme}://{address.netloc}".lower()
