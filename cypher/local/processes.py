"""Finding the local server among this machine's processes, and telling how far it has come."""

import os
from contextlib import suppress
from pathlib import Path

import psutil


def find_process(last_arguments: list[str], folder: Path) -> psutil.Process | None:
    """The process whose command ends so, if it is this user's or that of the folder's owner."""
    for pid in psutil.pids():
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            # Anyone can fake a command line, and whoever passes for the server is sent the password.
            if process.cmdline()[-len(last_arguments) :] == last_arguments and _same_owner(process, folder):
                return process
    return None


def is_alive(process: psutil.Process) -> bool:
    try:
        # Java's first thread is a zombie a moment before its last one lets go of the ports and the store.
        return process.is_running() and (
            process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
        )
    except psutil.NoSuchProcess:
        return False


def listening(process: psutil.Process) -> set[int]:
    try:
        sockets = process.net_connections("tcp")
    except psutil.Error:
        return set()
    return {socket.laddr.port for socket in sockets if socket.status == psutil.CONN_LISTEN}


def _same_owner(process: psutil.Process, folder: Path) -> bool:
    return not psutil.POSIX or process.uids().effective in (folder.stat().st_uid, os.geteuid())
