"""The functions of Windows itself that Python has no module for."""

from __future__ import annotations

import ctypes
import msvcrt
from ctypes import c_void_p as Handle

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_native = ctypes.WinDLL("ntdll")
_kernel.OpenProcess.restype = _kernel.CreateJobObjectW.restype = Handle

_SYNCHRONIZE, _QUERY, _JOIN_JOB, _RESUME = 0x100000, 0x1000, 0x101, 0x800
_STILL_WAITING = 258
_ACCESS_DENIED = 5
_COMMAND_LINE = 60
_EXTENDED_LIMITS = 9
_MAY_BREAK_AWAY, _KILL_ON_CLOSE = 0x800, 0x2000
_AT_ONCE, _EXCLUSIVE = 1, 2
_LOCK, _MARK = 1, 2  # Two bytes of the file, past any content.


def is_running(pid: int) -> bool:
    if not (process := Handle(_kernel.OpenProcess(_SYNCHRONIZE, False, pid))):
        return ctypes.get_last_error() == _ACCESS_DENIED
    try:
        return bool(_kernel.WaitForSingleObject(process, 0) == _STILL_WAITING)
    finally:
        _kernel.CloseHandle(process)


def command_line(pid: int) -> str:
    """Empty if it cannot be learnt."""
    process, answer = Handle(_kernel.OpenProcess(_QUERY, False, pid)), (ctypes.c_wchar_p * (1 << 14))()
    failure = _native.NtQueryInformationProcess(process, _COMMAND_LINE, answer, ctypes.sizeof(answer), None)
    _kernel.CloseHandle(process)
    return "" if failure else answer[1] or ""  # The text's address comes after its length.


def lock(descriptor: int, is_shared: bool, wait: bool) -> bool:
    """As `flock`, whose holder may ask again. Here it would be refused, so it is known by a second lock."""
    how = (not is_shared) * _EXCLUSIVE | (not wait) * _AT_ONCE
    if not (_unlock(descriptor, _MARK) or _lock(descriptor, _LOCK, how)):
        return False
    return _lock(descriptor, _MARK, _AT_ONCE)


def unlock(descriptor: int) -> None:
    _unlock(descriptor, _MARK)
    _unlock(descriptor, _LOCK)


def _lock(descriptor: int, byte: int, how: int) -> bool:
    overlapped = (ctypes.c_uint32 * 8)()
    overlapped[ctypes.sizeof(Handle) // 2 + 1] = byte  # The high half of its offset.
    return bool(_kernel.LockFileEx(Handle(msvcrt.get_osfhandle(descriptor)), how, 0, 1, 0, overlapped))


def _unlock(descriptor: int, byte: int) -> bool:
    return bool(_kernel.UnlockFile(Handle(msvcrt.get_osfhandle(descriptor)), 0, byte, 1, 0))


class Job:
    """A suspended process, which goes on, and all that it starts. They end if this process does."""

    def __init__(self, pid: int) -> None:
        self._job = Handle(_kernel.CreateJobObjectW(None, None))
        self._limit(_MAY_BREAK_AWAY | _KILL_ON_CLOSE)
        process = Handle(_kernel.OpenProcess(_JOIN_JOB | _RESUME, False, pid))
        _kernel.AssignProcessToJobObject(self._job, process)
        _native.NtResumeProcess(process)
        _kernel.CloseHandle(process)

    def end(self) -> None:
        _kernel.TerminateJobObject(self._job, 1)
        _kernel.CloseHandle(self._job)

    def let_go(self) -> None:
        self._limit(_MAY_BREAK_AWAY)
        _kernel.CloseHandle(self._job)

    def _limit(self, flags: int) -> None:
        limits = (ctypes.c_uint32 * (36 if ctypes.sizeof(Handle) == 8 else 28))()
        limits[4] = flags
        _kernel.SetInformationJobObject(self._job, _EXTENDED_LIMITS, limits, ctypes.sizeof(limits))


class Timer:
    """Interrupts the main thread as Ctrl-C does. A Python thread could not: a regex keeps it from running."""

    def __init__(self, seconds: float) -> None:
        self._timer, ring = Handle(), ctypes.pythonapi.PyErr_SetInterrupt
        _kernel.CreateTimerQueueTimer(ctypes.byref(self._timer), None, ring, None, int(seconds * 1000), 0, 0)

    def cancel(self) -> None:
        _kernel.DeleteTimerQueueTimer(None, self._timer, Handle(-1))  # -1: wait for one that is ringing.
