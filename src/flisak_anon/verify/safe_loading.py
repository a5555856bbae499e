"""Opening a model as its consumers do, once it is known that doing so runs none of its code."""

import gc
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from flisak_anon.bundle import layout
from flisak_anon.verify.context import Context
from flisak_anon.verify.outcomes import CannotCheckError, fail_on_library_error

# Settings by which a configuration makes transformers import code, or fetch it.
_CODE_KEYS = ("auto_map", "custom_pipelines", "quantization_config")
_PLAIN_KERNELS = (None, "eager", "sdpa")
# Settings by which it makes transformers read other files than those that were checked.
_REDIRECTING_KEYS = ("transformers_weights", "configuration_files", "fast_tokenizer_files")
# Counts for which transformers builds as many objects, before it compares them with the weights.
_LARGEST_COUNT = 10_000


def loading_hazards(context: Context) -> list[str]:
    """Return the reasons why this folder must not be handed to transformers."""
    found = [f"{name} is not a plain file" for name in context.unsafe_files]
    if layout.ADAPTER_CONFIG in context.all_files:
        found.append(f"{layout.ADAPTER_CONFIG} would load another model")
    for name in (layout.CONFIG, layout.TOKENIZER_CONFIG):
        if name not in context.unsafe_files:
            found += [f"{name} {fault}" for fault in _hazards_in(context.json(name))]
    return found


def _hazards_in(settings: dict[str, Any]) -> Iterator[str]:
    for key, value in settings.items():
        if value and key in _CODE_KEYS:
            yield f"asks for code of its own, in {key}"
        elif "_implementation" in key and value not in _PLAIN_KERNELS:
            yield f"asks for a kernel, in {key}"
        elif value and (key in _REDIRECTING_KEYS or _names_a_file(key, value)):
            yield f"points to other files, in {key}"
        elif key.endswith(("layers", "labels")) and type(value) is int and value > _LARGEST_COUNT:
            yield f"asks for {value:,} in {key}"


def _names_a_file(key: str, value: object) -> bool:
    # Old tokenizers record paths on their author's machine: harmless while they lead nowhere.
    if not isinstance(value, str) or not (key.endswith("_file") or key in ("vocab", "merges")):
        return False
    try:
        return Path(value).exists()
    except (OSError, ValueError):
        return True


def require_safe_to_load(context: Context) -> None:
    """Skip a check that would give an unsafe folder to a library; `safe to load` says why."""
    if loading_hazards(context):
        raise CannotCheckError("The model is not safe to load; see the check of that name.")


@contextmanager
def with_transformers(context: Context, action: str) -> Iterator[None]:
    """Run transformers quietly on the folder, or skip the check if that is not safe."""
    context.need_torch()
    require_safe_to_load(context)
    _import_transformers()
    from transformers.utils import logging

    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity(logging.CRITICAL)
    logging.disable_progress_bar()
    try:
        with warnings.catch_warnings(action="ignore"), fail_on_library_error(action):
            yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()


@cache
def _import_transformers() -> None:
    # The import makes a million objects that are never freed. Freezing them saves the garbage
    # collector seconds: during the import, after each model and at exit.
    gc.collect()
    gc.disable()
    try:
        from transformers import (  # noqa: F401
            AutoModelForTokenClassification,
            AutoTokenizer,
            PreTrainedModel,
        )

        gc.freeze()
    finally:
        gc.enable()


def free_models() -> None:
    """Free the last model before the next is loaded. It has reference cycles."""
    gc.collect()


def auto_tokenizer(context: Context) -> Any:
    """Return the tokenizer that `AutoTokenizer` builds, which is loaded once."""
    if context.loaded_tokenizer is None:
        with with_transformers(context, "Loading the tokenizer"):
            from transformers import AutoTokenizer

            context.loaded_tokenizer = AutoTokenizer.from_pretrained(
                context.folder, trust_remote_code=False, local_files_only=True
            )
    return context.loaded_tokenizer


def plain_tokenizer(path: Path) -> Any:
    """Return a `tokenizer.json` as `tokenizers` itself reads it, set to keep the whole text."""
    from tokenizers import Tokenizer

    with fail_on_library_error(f"Reading {path}"):
        tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer
