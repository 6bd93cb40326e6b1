"""The private parts of the data folder."""

import hashlib
import os
import re
import secrets
from pathlib import Path

from relatedness.core.config import home
from relatedness.core.errors import Refusal
from relatedness.core.storage.files import locked


def private_folder(name: str) -> Path:
    """A folder in the data folder that other users of the machine cannot enter."""
    folder = home() / name
    try:
        home().mkdir(mode=0o711, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise Refusal(
            f"The data folder {home()} cannot be used ({error.strerror}): set WIKIREL_HOME to another."
        ) from error
    # Root would leave files behind that the owner cannot change.
    if os.geteuid() == 0 and folder.stat().st_uid != 0:
        raise Refusal(f"The data folder {home()} belongs to another user: run wikirel as that user.")
    return folder


def secret_key() -> str:
    """The site's key, made on first use."""
    path = home() / "secret-key"
    with locked(private_folder("locks") / "secret-key"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()


def socket_home() -> Path:
    """The data folder, by a path that is short and plain enough for the address of a Unix socket."""
    if re.fullmatch(r"[\w./-]{1,75}", str(home()), re.ASCII):
        return home()
    links = Path(f"/tmp/wikirel-{os.geteuid()}")
    links.mkdir(mode=0o700, exist_ok=True)
    if links.lstat().st_uid != os.geteuid() or links.lstat().st_mode & 0o077:
        raise Refusal(f"Other users can change {links}: remove it, or set WIKIREL_HOME to a shorter path.")
    link = links / hashlib.sha256(bytes(home())).hexdigest()[:16]
    with locked(links / "lock"):
        if not link.is_symlink():
            link.symlink_to(home())
    return link
