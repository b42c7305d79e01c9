"""Replacing a file atomically, without giving anyone more access to it than they had."""

import contextlib
import errno
import os
import stat
import sys
from collections.abc import Iterable
from pathlib import Path

_ACCESS_LIST = "system.posix_acl_access"


def replace(name: str, blocks: Iterable[bytes]) -> None:
    """A symbolic link is followed. An error names the caller's file, not the temporary one."""
    check_replace(name)
    try:
        _replace(Path(os.path.realpath(name)), blocks)
    except OSError as error:
        raise (OSError(error.errno, error.strerror, name) if error.errno else error) from None


def check_replace(name: str) -> None:
    """Raise the error that `replace` would, where it can be foreseen."""
    path = Path(os.path.realpath(name))
    if not path.parent.is_dir():
        raise OSError(errno.ENOENT, os.strerror(errno.ENOENT), name)
    if not os.access(path.parent, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES), name)
    # A rename could replace a read-only file or a pipe, which an ordinary write could not.
    if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
        raise OSError(errno.EACCES, "Not a file that can be written", name)


def _replace(path: Path, blocks: Iterable[bytes]) -> None:
    exists = path.exists()
    temporary = path.with_name(f".cysweeper-{os.urandom(8).hex()}.tmp")
    # A reader keeps an open file even after its mode changes, so the new file starts private.
    mode = 0o600 if exists else 0o666
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.writelines(blocks)
            file.flush()
            if exists:
                with contextlib.suppress(FileNotFoundError):
                    _copy_access(path, file.fileno())
            os.fsync(file.fileno())
        os.replace(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)


def _copy_access(path: Path, descriptor: int) -> None:
    if sys.platform != "win32":
        old = path.stat()
        mode = stat.S_IMODE(old.st_mode)
        # Only root can give a file away, but any member of a group can give it to that group.
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with contextlib.suppress(OSError):
                os.fchown(descriptor, owner, group)
        same_group = os.fstat(descriptor).st_gid == old.st_gid
        if not same_group:
            # With another group, users move between "group" and "others". Give each what both had.
            shared = mode & mode >> 3 & stat.S_IRWXO
            mode = mode & stat.S_IRWXU | shared << 3 | shared
        if sys.platform == "linux":
            with contextlib.suppress(OSError):
                os.removexattr(descriptor, _ACCESS_LIST)  # inherited from the folder
            entries = None
            with contextlib.suppress(OSError):  # it has none, or the file system has no such thing
                entries = os.getxattr(path, _ACCESS_LIST)
            if same_group and entries:
                os.setxattr(descriptor, _ACCESS_LIST, entries)
        os.fchmod(descriptor, mode)
