"""Replacing a file whole or not at all, and keeping its permissions."""

import contextlib
import errno
import os
import shutil
from collections.abc import Iterable
from pathlib import Path


def check_replace(name: str) -> None:
    """Raise the error that `replace` would, where it can be foreseen."""
    path = Path(os.path.realpath(name))
    if not os.access(path.parent, os.W_OK) or not path.parent.is_dir():
        code = errno.EACCES if path.parent.is_dir() else errno.ENOENT
        raise OSError(code, os.strerror(code), name)
    # A rename could replace a read-only file or a pipe, which an ordinary write could not.
    if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
        raise OSError(errno.EACCES, "Not a file that can be written", name)


def replace(name: str, blocks: Iterable[bytes]) -> None:
    """A symbolic link is followed. An error names the caller's file, not the temporary one."""
    check_replace(name)
    path = Path(os.path.realpath(name))
    temporary = path.with_name(f".cysweeper-{os.urandom(8).hex()}.tmp")
    # A reader keeps an open file even after its mode changes, so the new file starts private.
    mode = 0o600 if (old := path.stat() if path.exists() else None) else 0o666
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if old:
                _copy_rights(path, old, temporary)
            file.writelines(blocks)
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, path)
    except OSError as error:
        raise (OSError(error.errno, error.strerror, name) if error.errno else error) from None
    finally:
        temporary.unlink(missing_ok=True)


def _copy_rights(path: Path, old: os.stat_result, temporary: Path) -> None:
    if hasattr(os, "removexattr"):  # an access list from the folder could let others in
        with contextlib.suppress(OSError):
            os.removexattr(temporary, "system.posix_acl_access")
    with contextlib.suppress(PermissionError):  # the old group's rights must not pass to another
        if old.st_gid != temporary.stat().st_gid:
            shutil.chown(temporary, group=old.st_gid)
        shutil.copystat(path, temporary)
        if old.st_uid != temporary.stat().st_uid:  # only root can give a file away
            shutil.chown(temporary, user=old.st_uid)
