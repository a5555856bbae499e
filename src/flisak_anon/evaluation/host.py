"""The machine that a measurement ran on, without anything that names it or its user."""

import os
import platform
import re
from pathlib import Path


def describe_host(device: str, threads: int | None) -> str:
    """Return the processor and what was used of it, in words that can follow "run on"."""
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", info.read_text()) if info.is_file() else None
    details = [f"{os.cpu_count()} cores"]
    if threads:
        details.append(f"threads: {threads}")
    if device != "cpu":
        details.append(f"model on {device}")
    return f"{named[1] if named else platform.machine()} ({', '.join(details)})"
