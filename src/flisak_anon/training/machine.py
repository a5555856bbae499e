"""The hardware that a run uses, and the processes that share it under `torchrun`."""

import ctypes
import os
import platform
from typing import Any

import torch

from flisak_anon.bundle.run_record import Hardware
from flisak_anon.evaluation.measuring import processor_model

# The numbers of two parameters of glibc's mallopt, from malloc.h.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def process_count() -> int:
    """Return how many processes share this run."""
    return int(os.environ.get("WORLD_SIZE", "1"))


def is_first_process() -> bool:
    """Tell whether this is rank 0, which alone validates, writes files and prints progress."""
    return os.environ.get("RANK", "0") == "0"


def from_first_process(value: Any) -> Any:
    """Wait for all processes, and return the first one's `value` in each."""
    if not torch.distributed.is_initialized():
        return value
    values = [None] * process_count()
    torch.distributed.all_gather_object(values, value)
    return values[0]


def device_type() -> str:
    """Return the best device at hand. Apple's GPU cannot be shared between processes."""
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() and process_count() == 1 else "cpu"


def supports_bf16() -> bool:
    """Tell whether bf16 is native here; where it is emulated it is slower than fp32."""
    if device_type() == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device_type() == "cpu" and processor_has_bf16()


def processor_has_bf16() -> bool:
    """Tell whether the processor itself has bf16 instructions, whatever GPU there is."""
    return bool(torch.cpu._is_avx512_bf16_supported())


def processor_name() -> str:
    """Return the processor's model, with the widest vector instructions that torch uses on it."""
    return f"{processor_model()} ({torch.backends.cpu.get_cpu_capability()})"


def describe_hardware(wants_bf16: bool) -> Hardware:
    """Describe the training device for a run record."""
    return Hardware(
        device=device_type(),
        processor=torch.cuda.get_device_name() if device_type() == "cuda" else processor_name(),
        processes=process_count(),
        threads=torch.get_num_threads(),
        bf16=wants_bf16 and supports_bf16(),
    )


def describe_processor() -> Hardware:
    """Describe the CPU for the record of a run that never uses a GPU."""
    threads = torch.get_num_threads()
    return Hardware(
        device="cpu",
        processor=processor_name(),
        processes=1,
        threads=threads,
        bf16=processor_has_bf16(),
    )


def keep_freed_memory() -> None:
    """Make glibc keep freed memory, which spares each step the page faults of mapping it again."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, 32 * 2**20)
        libc.mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)
