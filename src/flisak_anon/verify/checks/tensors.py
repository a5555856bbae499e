"""Tensors: both weight files hold the claimed weights, whole, finite and under the right keys."""

import math

from flisak_anon.bundle import layout
from flisak_anon.bundle.model_files import some_of
from flisak_anon.bundle.weights import Tensor, Tensors, digest_of, is_constant_buffer
from flisak_anon.bundle.weights.keys import (
    current_name,
    describe_shapes,
    is_untrained,
    shape_differences,
)
from flisak_anon.bundle.weights.safetensors_file import has_torch_format
from flisak_anon.errors import CheckFailedError
from flisak_anon.verify.context import Context
from flisak_anon.verify.outcomes import (
    REASSEMBLE,
    CannotCheckError,
    NoBaseError,
    PassedWithWarning,
    fail_on,
)


def start_reading(context: Context) -> None:
    """Start reading the safetensors file in the background, which needs no torch."""
    if layout.SAFETENSORS in context.local_files:
        context.in_background(_digest, context)
        context.in_background(_non_finite, context)


def check_header(context: Context) -> str | None:
    """The safetensors file is whole, and says that it is torch's."""
    entries = [name for name in context.weight_files if name.startswith(layout.SAFETENSORS)]
    parts = [part for name in entries for part in context.parts_of(name)]
    lacking = [part for part in parts if not has_torch_format(context.path(part))]
    fault = 'the header of {} lacks "format": "pt", which some loaders require'
    # Fixing a published file would change its hash, so such a file gets only a warning.
    excused = context.manifest.kept_without_format if context.manifest else lacking
    fail_on([fault.format(part) for part in lacking if part not in excused])
    if lacking:
        return PassedWithWarning(f"Warning: {fault.format(some_of(lacking))}. It was published so.")
    return f'{some_of(parts)}: whole, with "format": "pt".' if parts else None


def check_digest(context: Context) -> str:
    """The weights that get loaded have the manifest's tensor digest."""
    digest = context.in_background(_digest, context).result()
    if context.manifest is None:
        raise CannotCheckError(f"No manifest claims one; it is {digest}.")
    if digest != context.manifest.tensor_digest:
        raise CheckFailedError(
            f"{_loaded(context)} has the tensor digest {digest}, "
            f"where the manifest has {context.manifest.tensor_digest}.",
            REASSEMBLE,
        )
    return digest


def check_finite(context: Context) -> str:
    """No value is NaN or infinite."""
    if broken := context.in_background(_non_finite, context).result():
        raise CheckFailedError(
            f"{_loaded(context)} has NaN or infinite values in {some_of(broken)}.",
            "Release a checkpoint whose training did not diverge.",
        )
    return f"Every value in {_loaded(context)} is finite."


def check_both_files(context: Context) -> str:
    """The weight files hold equal tensors, so it does not matter which one a consumer loads."""
    first, others = _loaded(context), context.weight_files[1:]
    if not others:
        raise CannotCheckError(f"{first} is the only weight file.")
    ours, faults = _without_buffers(context.tensors(first)), []
    for name in others:
        theirs = _without_buffers(context.tensors(name))
        differences = shape_differences(describe_shapes(ours), describe_shapes(theirs))
        alike = [key for key in ours if key in theirs and str(ours[key]) == str(theirs[key])]
        if unequal := [key for key in alike if not ours[key].equals(theirs[key])]:
            differences.append(f"has other values in {some_of(unequal)}")
        faults += [f"beside {name}, {first} {difference}" for difference in differences]
    fail_on(faults, f"transformers loads {first} first. {REASSEMBLE}")
    return f"{len(ours)} tensors have the same names, dtypes, shapes and bits in each file."


def check_keys(context: Context) -> str:
    """A drop-in has the base's keys, dtypes and shapes. Only safetensors may lack its buffers."""
    context.need_torch()
    try:
        expected = describe_shapes(context.base.tensors())
    except NoBaseError:
        if context.manifest is not None and context.manifest.base.tensors:
            _compare_keys(context, context.manifest.base.tensors)
        else:
            _refuse_old_names(context)
        raise
    _compare_keys(context, expected)
    if context.manifest is not None and context.manifest.base.tensors != expected:
        raise CheckFailedError("The manifest lists other keys than the base has.", REASSEMBLE)
    return f"The base's {len(expected)} keys, with their dtypes and shapes."


def check_buffers(context: Context) -> str | None:
    """Constant buffers have their usual values. The digest skips them, but a loader may not."""
    found = 0
    for name in context.weight_files:
        buffers = {k: t for k, t in context.tensors(name).items() if is_constant_buffer(k)}
        fail_on(
            [f"{key} in {name} is not constant" for key in buffers if _altered(key, buffers[key])]
        )
        found += len(buffers)
    return "Each holds the values that transformers would make." if found else None


def check_trained(context: Context) -> str:
    """The weights are not simply the base's."""
    context.need_torch()
    if is_untrained(context.tensors(_loaded(context)), context.base.tensors()):
        raise CheckFailedError(
            "The weights are the base's own.", "Assemble the bundle from a fine-tuned checkpoint."
        )
    return "The weights differ from the base's."


def _loaded(context: Context) -> str:
    if not context.weight_files:
        raise CheckFailedError("There is no weight file.", REASSEMBLE)
    return context.weight_files[0]


def _digest(context: Context) -> str:
    return digest_of(context.tensors(_loaded(context)))


def _non_finite(context: Context) -> list[str]:
    tensors = context.tensors(_loaded(context))
    return [name for name, tensor in tensors.items() if not tensor.is_finite()]


def _without_buffers(tensors: Tensors) -> Tensors:
    return {name: tensor for name, tensor in tensors.items() if not is_constant_buffer(name)}


def _compare_keys(context: Context, expected: dict[str, str]) -> None:
    faults = []
    for name in context.weight_files:
        found = describe_shapes(context.tensors(name))
        if name.startswith(layout.SAFETENSORS):
            found = {key: text for key, text in expected.items() if is_constant_buffer(key)} | found
        differences = shape_differences(found, expected)
        faults += [f"beside the base, {name} {difference}" for difference in differences]
    fail_on(faults, f"Code that loads the base strictly would fail. {REASSEMBLE}")


def _refuse_old_names(context: Context) -> None:
    for name in context.weight_files:
        if old := [key for key in context.tensors(name) if current_name(key) != key]:
            raise CheckFailedError(
                f"{name} has gamma or beta for weight or bias, in {some_of(old)}.",
                "Rename them; or give --base, if these are the base's own keys.",
            )


def _altered(name: str, tensor: Tensor) -> bool:
    """Tell whether position ids are other than 0, 1, 2…, or token type ids other than zeros."""
    import numpy as np

    if tensor.dtype not in ("I64", "I32"):
        return True
    values = np.frombuffer(b"".join(tensor.pieces()), "<i8" if tensor.dtype == "I64" else "<i4")
    count = math.prod(tensor.shape)
    return not np.array_equal(values, np.arange(count) if "position" in name else np.zeros(count))


CHECKS = {
    "header": check_header,
    "digest": check_digest,
    "finite": check_finite,
    "both files": check_both_files,
    "keys": check_keys,
    "buffers": check_buffers,
    "trained": check_trained,
}
