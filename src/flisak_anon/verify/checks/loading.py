"""Loading: `from_pretrained` gets the whole model from either weight file."""

import math
from typing import Any

from flisak_anon.bundle import layout
from flisak_anon.bundle.model_files import some_of
from flisak_anon.errors import CheckFailedError
from flisak_anon.verify.context import Context
from flisak_anon.verify.outcomes import REASSEMBLE, CannotCheckError
from flisak_anon.verify.probes import read_probes
from flisak_anon.verify.safe_loading import auto_tokenizer, free_models, with_transformers

_PROBE_TOKENS = 48
# Equal weights that lie differently in memory can be summed in another order.
_LOGIT_TOLERANCE = 1e-4


def check_safetensors(context: Context) -> str | None:
    """The safetensors file loads alone, with nothing missing or made up at random."""
    return _check_alone(context, layout.SAFETENSORS)


def check_pickle(context: Context) -> str | None:
    """The pickle loads alone, with nothing missing or made up at random."""
    return _check_alone(context, layout.PICKLED)


def check_same_logits(context: Context) -> str:
    """Both weight files give the same logits."""
    context.need_torch()
    if len(context.logits) < 2:
        raise CannotCheckError("It takes two weight files that load.")
    first, second = context.logits.values()
    difference = float((first - second).abs().max())
    if difference > _LOGIT_TOLERANCE:
        raise CheckFailedError(
            f"The two weight files give logits that differ by up to {difference:.2g}.", REASSEMBLE
        )
    return f"The largest difference is {difference:.2g}."


def _check_alone(context: Context, file: str) -> str | None:
    entries = [name for name in context.weight_files if name.startswith(file)]
    if not entries:
        return None
    context.need_torch()
    # It stays set if anything below raises, so that the card's snippet is not tried in vain.
    had_failed, context.loading_failed = context.loading_failed, True
    # Read here first, so that a damaged file or a stray shard never reaches transformers.
    stored = sum(math.prod(tensor.shape) for tensor in context.tensors(entries[0]).values())
    tokenizer = auto_tokenizer(context)
    try:
        with with_transformers(context, f"Loading {entries[0]}"):
            _refuse_far_larger_model(context, stored)
            unused = _load_and_run(context, file, tokenizer)
    finally:
        free_models()
    context.loading_failed = had_failed
    return "Every tensor of the model was loaded from it." + (
        f" Not used: {some_of(unused)}." if unused else ""
    )


def _refuse_far_larger_model(context: Context, stored: int) -> None:
    # transformers would allocate whatever the configuration asks for, and fill it at random.
    import torch
    from transformers import AutoConfig, AutoModelForTokenClassification

    config = AutoConfig.from_pretrained(context.folder, trust_remote_code=False)
    with torch.device("meta"):
        model = AutoModelForTokenClassification.from_config(config, trust_remote_code=False)
    if (needed := model.num_parameters()) > 2 * stored + 10**6:
        raise CheckFailedError(
            f"{layout.CONFIG} describes {needed:,} parameters, and the weights hold {stored:,}.",
            REASSEMBLE,
        )


def _load_and_run(context: Context, file: str, tokenizer: Any) -> list[str]:
    import torch
    from transformers import AutoModelForTokenClassification

    model, loaded = AutoModelForTokenClassification.from_pretrained(
        context.folder,
        use_safetensors=file == layout.SAFETENSORS,
        weights_only=True,
        trust_remote_code=False,
        local_files_only=True,
        output_loading_info=True,
        ignore_mismatched_sizes=True,
    )
    made_up = sorted({*loaded["missing_keys"], *(key for key, *_ in loaded["mismatched_keys"])})
    if made_up:
        raise CheckFailedError(
            f"From {file}, {some_of(made_up)} would be made up at random: missing, or misshapen.",
            REASSEMBLE,
        )
    text = read_probes().texts["a mail"]
    inputs = tokenizer(text, truncation=True, max_length=_PROBE_TOKENS, return_tensors="pt")
    with torch.inference_mode():
        logits = model(input_ids=inputs["input_ids"]).logits.float()
    if not logits.isfinite().all():
        raise CheckFailedError(
            f"Loaded from {file}, the model's logits are not finite.", REASSEMBLE
        )
    context.logits[file] = logits
    return sorted(loaded["unexpected_keys"])


CHECKS = {
    "safetensors": check_safetensors,
    "pickle": check_pickle,
    "same logits": check_same_logits,
}
