"""Timing pipelines in turns, text by text, so that a busy machine slows all of them alike."""

import os
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import torch

from flisak_anon.bundle.compression_record import Speed
from flisak_anon.masking.anonymiser import Anonymiser
from flisak_anon.training.machine import processor_name

_THREADS = 2
_MOST_TEXTS = 30


def time_interleaved(
    pipelines: Mapping[str, Callable[[str], object]], texts: Sequence[str]
) -> dict[str, float]:
    """Return each pipeline's wall milliseconds per 1,000 characters, one text at a time."""
    seconds = dict.fromkeys(pipelines, 0.0)
    for pipeline in pipelines.values():
        pipeline("Rozgrzewka: pierwsze wywołanie wczytuje słownik, Janie.")
    for text in texts:
        for name, pipeline in pipelines.items():
            started = time.perf_counter()
            pipeline(text)
            seconds[name] += time.perf_counter() - started
    return {name: spent * 1e6 / sum(map(len, texts)) for name, spent in seconds.items()}


def measure_speed(teacher: Path, student: Path, texts: Sequence[str], data: str) -> Speed:
    """Time the student's default mode against the reference pipeline on its teacher."""
    load = os.getloadavg()[0] if hasattr(os, "getloadavg") else None
    texts = texts[:_MOST_TEXTS]
    threads_before = torch.get_num_threads()
    pipelines = {
        "reference": Anonymiser.load(
            teacher, mode="reference", threads=_THREADS, batch_size=1
        ).mask,
        "student": Anonymiser.load(student, threads=_THREADS).mask,
    }
    times = time_interleaved(pipelines, texts)
    # Torch's thread count is global, and would change the rounding of any later training.
    torch.set_num_threads(threads_before)
    return Speed(
        data=data,
        characters=sum(map(len, texts)),
        threads=_THREADS,
        processor=processor_name(),
        load_average=load and round(load, 2),
        reference_ms_per_1000_characters=round(times["reference"], 2),
        student_ms_per_1000_characters=round(times["student"], 2),
    )
