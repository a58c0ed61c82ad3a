"""The account that we run as, and things that only it can open."""

import contextlib
import sys
from functools import cache
from pathlib import Path
from typing import Any

import win32api
import win32con
import win32security as security

from jupyter_pty.system.windows.errors import as_os_errors

assert sys.platform == "win32"

_ADMINISTRATORS, _SYSTEM = "S-1-5-32-544", "S-1-5-18"
_OWNER, _DACL = security.OWNER_SECURITY_INFORMATION, security.DACL_SECURITY_INFORMATION


def is_own(path: Path) -> bool:
    """What an elevated process makes belongs to the administrators, who need no trick."""
    with as_os_errors():
        found = security.GetFileSecurity(str(path), _OWNER)
    return _owner(found) in (_own(security.TokenUser), _ADMINISTRATORS, _SYSTEM)


is_trusted = is_own


def close_to_others(folder: Path) -> None:
    """It inherits no access from above, and all that is in it inherits ours."""
    with as_os_errors():
        wanted = _parse(f"D:P(A;OICI;FA;;;{_own(security.TokenUser)})")
        # Setting it visits every file below.
        if _entries(security.GetFileSecurity(str(folder), _DACL)) != _entries(wanted):
            what = _DACL | security.PROTECTED_DACL_SECURITY_INFORMATION
            access = wanted.GetSecurityDescriptorDacl()
            security.SetNamedSecurityInfo(
                str(folder), security.SE_FILE_OBJECT, what, None, None, access, None
            )


def private_attributes() -> Any:
    """For an object that neither another account nor a less trusted process of ours can open.

    Without the second, an elevated host would run anything for a process that is not elevated.
    """
    user, level = _own(security.TokenUser), _own(security.TokenIntegrityLevel)
    attributes = security.SECURITY_ATTRIBUTES()
    attributes.SECURITY_DESCRIPTOR = _parse(f"O:{user}D:P(A;;GA;;;{user})S:(ML;;NWNR;;;{level})")
    attributes.bInheritHandle = False
    return attributes


def has_made(handle: Any) -> bool:
    """Whether this account made the object, with `private_attributes`."""
    found = security.GetSecurityInfo(handle, security.SE_KERNEL_OBJECT, _OWNER)
    return _owner(found) == _own(security.TokenUser)


def has_our_rights(pid: int) -> bool:
    """Whether a process is of our login, and is neither more trusted than we are nor less."""
    with contextlib.suppress(OSError), as_os_errors():
        process = win32api.OpenProcess(win32con.PROCESS_QUERY_INFORMATION, False, pid)
        return _rights(process) == _rights(win32api.GetCurrentProcess())
    return False


def _rights(process: Any) -> tuple[object, ...]:
    token = security.OpenProcessToken(process, security.TOKEN_QUERY)
    login = security.GetTokenInformation(token, security.TokenStatistics)["AuthenticationId"]
    user = security.GetTokenInformation(token, security.TokenUser)[0]
    level = security.GetTokenInformation(token, security.TokenIntegrityLevel)[0]
    return login, user, level, security.IsTokenRestricted(token)


@cache
def _own(kind: int) -> str:
    token = security.OpenProcessToken(win32api.GetCurrentProcess(), security.TOKEN_QUERY)
    return str(security.ConvertSidToStringSid(security.GetTokenInformation(token, kind)[0]))


def _owner(descriptor: Any) -> str | None:
    owner = descriptor.GetSecurityDescriptorOwner()
    return None if owner is None else str(security.ConvertSidToStringSid(owner))


def _parse(text: str) -> Any:
    return security.ConvertStringSecurityDescriptorToSecurityDescriptor(text, 1)


def _entries(descriptor: Any) -> tuple[bool, list[object]]:
    access = descriptor.GetSecurityDescriptorDacl()
    is_protected = descriptor.GetSecurityDescriptorControl()[0] & security.SE_DACL_PROTECTED
    count = 0 if access is None else access.GetAceCount()
    return bool(is_protected), [access.GetAce(number) for number in range(count)]
