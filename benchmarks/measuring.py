"""Running and timing commands, for the scripts in this folder."""

import os
import resource
import shlex
import shutil
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

SOURCES = Path(__file__).resolve().parent
BUILD = SOURCES.parent / "build"
# With this beside it, .NET runs a program that mcs has compiled.
RUNTIME_CONFIG = {
    "runtimeOptions": {
        "framework": {"name": "Microsoft.NETCore.App", "version": "10.0.0"},
        "configProperties": {"System.Globalization.Invariant": True},
    }
}
# Programs are timed with nothing cached, and leave the user's cache alone.
os.environ["ILK_CACHE"] = os.devnull

Command = list[str | Path]


class Failure(Exception):
    pass


class Run(NamedTuple):
    wall_seconds: float
    cpu_seconds: float  # user and system, in all threads
    megabytes: float
    output: str

    def seconds(self, by_cpu: bool) -> float:
        return self.cpu_seconds if by_cpu else self.wall_seconds


def find_dotnet() -> str | None:
    return os.environ.get("DOTNET") or shutil.which("dotnet")


def run_quietly(command: Command, prefix: tuple[str, ...] = ()) -> subprocess.CompletedProcess[str]:
    """Shows what the command printed only if it fails."""
    process = subprocess.run([*prefix, *command], capture_output=True, errors="backslashreplace", env={**os.environ, "LC_ALL": "C"})
    if process.returncode:
        raise Failure(f"`{shlex.join(map(str, command))}` failed:\n{process.stdout}{process.stderr}")
    return process


def cpu_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_timed(command: Command) -> Run:
    # A child of this script would start with Python's peak memory as its own, so GNU time stands between them.
    wall, cpu = time.perf_counter(), cpu_seconds_of_children()
    process = run_quietly(command, prefix=("time", "-f", "%M"))
    kilobytes = int(process.stderr.split()[-1])
    return Run(time.perf_counter() - wall, cpu_seconds_of_children() - cpu, kilobytes / 1024, process.stdout)
