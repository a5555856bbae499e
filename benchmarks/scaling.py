"""What the benchmarks of scaling share: their bars, made-up names, and a process for each run."""

import multiprocessing
import resource
import sys
from concurrent.futures import ProcessPoolExecutor

MOST_TIME_RATIO = 11  # For ten times the size.
MOST_MEMORY_BYTES = 2 * 10**9
HEADERS = ("Nazwisko", "Telefon", "Kwota", "Uwagi")

_FIRST_NAMES = ("Anna", "Maria", "Ewa", "Zofia", "Marta", "Beata", "Alicja", "Dorota")
_SYLLABLES = ("ko", "wa", "le", "mi", "ra", "to", "sza", "bro", "dzi", "gu", "na", "pe")


def surname(rng, syllables=3):
    return "".join(rng.choices(_SYLLABLES, k=syllables)).title() + "wska"


def phone(rng):
    return rng.randrange(600_000_000, 610_000_000)


def sentence(rng):
    name = f"{rng.choice(_FIRST_NAMES)} {surname(rng)}"
    return f"Pani {name} (tel. {phone(rng)}) odbierze zamówienie w siedzibie spółki do końca roku."


def in_own_process(function, *arguments):
    """Call a function in a new process, so that the peak of memory is its own.

    A child's peak starts from its parent's, so the parent should do no heavy work itself.
    """
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def cpu_seconds():
    """Return the CPU time of this process, and of its children that have ended."""
    both = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(used.ru_utime + used.ru_stime for used in both)


def peak_bytes(who=resource.RUSAGE_SELF):
    return resource.getrusage(who).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
