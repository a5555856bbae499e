"""A transformers model as a classifier. Importing this module does not import torch."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self

from flisak_anon.errors import BadInputError
from flisak_anon.masking.models.classifier import Floats, Integers
from flisak_anon.masking.models.subwords import SubwordClassifier


class TorchClassifier(SubwordClassifier):
    """Wraps a model in memory, on whatever device it is. It may be in the middle of training."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        from tokenizers import Tokenizer

        if not getattr(tokenizer, "is_fast", False):
            raise BadInputError(
                "The model's tokenizer gives no character offsets.",
                "Use a model that has a tokenizer.json.",
            )
        # A copy, because transformers turns truncation on and off in the one that it holds.
        own = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
        super().__init__(own, model.config.to_dict(), tokenizer.model_max_length)
        self._model = model

    @classmethod
    def load(cls, folder: Path, *, device: str = "cpu", threads: int | None = None) -> Self:
        """Load a folder as transformers would, running none of its code."""
        if not (find_spec("torch") and find_spec("transformers")):
            raise BadInputError(
                f"The model in {folder} needs torch and transformers, which are not installed.",
                "Use a model that has an ONNX file, or the full install in place of the slim one.",
            )
        import torch
        from transformers import AutoModelForTokenClassification, AutoTokenizer

        if device != "cpu" and int(device.partition(":")[2] or 0) >= torch.cuda.device_count():
            raise BadInputError(
                f"torch finds no GPU {device!r}.",
                "Install a CUDA build of torch, or use the device 'cpu'.",
            )
        if threads:
            torch.set_num_threads(threads)
        safely = {"local_files_only": True, "trust_remote_code": False}
        try:
            tokenizer = AutoTokenizer.from_pretrained(folder, **safely)
            model, report = AutoModelForTokenClassification.from_pretrained(
                folder, weights_only=True, output_loading_info=True, **safely
            )
        except Exception as error:  # each weight and tokenizer format fails in its own way
            raise BadInputError(
                f"Cannot load the model in {folder}: {str(error).partition(chr(10))[0]}",
                "Check that its files are whole, and that it is a token-classification model.",
            ) from error
        # transformers fills in what is missing, with random weights or an empty vocabulary.
        if report["missing_keys"] or len(tokenizer) <= len(tokenizer.all_special_ids):
            missing = ", ".join(sorted(report["missing_keys"])[:3]) or "its tokenizer's files"
            raise BadInputError(
                f"The model in {folder} lacks {missing}, so it would find names at random.",
                "Use a whole, fine-tuned token-classification model.",
            )
        return cls(model.to(device).eval(), tokenizer)

    def _forward(self, input_ids: Integers, attention_mask: Integers) -> Floats:
        import torch

        was_training = self._model.training
        if was_training:
            self._model.eval()
        try:
            with torch.no_grad():
                output = self._model(
                    input_ids=torch.from_numpy(input_ids).to(self._model.device),
                    attention_mask=torch.from_numpy(attention_mask).to(self._model.device),
                )
        finally:
            if was_training:
                self._model.train()
        logits: Floats = output.logits.float().cpu().numpy()
        return logits
