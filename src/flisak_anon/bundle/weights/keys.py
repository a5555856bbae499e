"""Tensor names: how transformers changes them, and how two sets of tensors differ."""

from collections.abc import Mapping

from flisak_anon.bundle.model_files import some_of
from flisak_anon.bundle.weights.tensor import Tensors, is_constant_buffer

_OLD_ENDINGS = {".gamma": ".weight", ".beta": ".bias"}


def current_name(name: str) -> str:
    """Return the name that transformers gives a tensor which an old file calls gamma or beta."""
    for old, modern in _OLD_ENDINGS.items():
        if name.endswith(old):
            return name.removesuffix(old) + modern
    return name


def is_dropped_on_loading(name: str) -> bool:
    """Tell whether a token classifier does without this tensor, and so never saves it."""
    return is_constant_buffer(name) or "pooler" in name.split(".")


def classifier_tensors(tensors: Tensors) -> Tensors:
    """Return the tensors that a token classifier uses, under the names that it uses."""
    return {
        current_name(name): tensor
        for name, tensor in tensors.items()
        if not is_dropped_on_loading(name)
    }


def describe_shapes(tensors: Tensors) -> dict[str, str]:
    """Return each tensor's dtype and shape."""
    return {name: str(tensor) for name, tensor in tensors.items()}


def shape_differences(ours: Mapping[str, str], theirs: Mapping[str, str]) -> list[str]:
    """Compare two results of `describe_shapes`, in phrases such as "lacks classifier.bias"."""
    missing = [name for name in theirs if name not in ours]
    added = [name for name in ours if name not in theirs]
    reshaped = [
        f"{name} as {ours[name]}, not {theirs[name]}"
        for name in theirs
        if ours.get(name, theirs[name]) != theirs[name]
    ]
    phrases = {"lacks": missing, "adds": added, "has": reshaped}
    return [f"{verb} {some_of(names)}" for verb, names in phrases.items() if names]


def is_untrained(tensors: Tensors, base: Tensors) -> bool:
    """Tell whether the two share tensors, and every one of them still has the base's bits."""
    ours, theirs = classifier_tensors(tensors), classifier_tensors(base)
    # A classifier's bert.embeddings.x is plain embeddings.x in a base that has no classifier.
    pairs = [
        (tensor, theirs[key])
        for name, tensor in ours.items()
        for key in (name, name.partition(".")[2])
        if key in theirs and theirs[key].shape == tensor.shape
    ]
    # Smallest first: a frozen embedding table is most of a model, and would be compared in vain.
    pairs.sort(key=lambda pair: pair[0].size)
    return bool(pairs) and all(tensor.equals(original) for tensor, original in pairs)
