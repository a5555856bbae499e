"""The files of a bundle that its card is rendered from."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from flisak_anon.bundle import layout
from flisak_anon.bundle.compression_record import CompressionRecord
from flisak_anon.bundle.manifest import Manifest
from flisak_anon.bundle.run_record import RunRecord
from flisak_anon.bundle.tagger_record import TaggerRecord
from flisak_anon.errors import BadInputError
from flisak_anon.evaluation.report import Evaluation
from flisak_anon.stored import Strict

FORMS_CHART = "charts/name-forms.svg"
LEARNING_CURVE = "charts/learning-curve.svg"

_ASSEMBLE_AGAIN = "Assemble the bundle again."
_Stored = TypeVar("_Stored", bound=Strict)


@dataclass(frozen=True)
class CardInputs:
    """With the manifest, all that a card says."""

    evaluation: Evaluation
    record: RunRecord | None
    compression: CompressionRecord | None
    tagger: TaggerRecord | None = None


def is_card_file(name: str) -> bool:
    """Tell whether a file of a bundle is one that comes with the card."""
    return name in (layout.CARD, layout.EVALUATION, FORMS_CHART, LEARNING_CURVE)


def read_card_inputs(
    bundle: Path, manifest: Manifest, evaluation_file: Path | None = None
) -> CardInputs:
    """Read the evaluation, by default the bundle's own, and the records that the manifest lists."""

    def listed(model: type[_Stored], name: str) -> _Stored | None:
        return model.read(bundle / name) if name in manifest.files else None

    inputs = CardInputs(
        Evaluation.read(evaluation_file or bundle / layout.EVALUATION),
        listed(RunRecord, layout.RUN_RECORD),
        listed(CompressionRecord, layout.COMPRESSION_RECORD),
        listed(TaggerRecord, layout.TAGGER_RECORD),
    )
    require_same_weights(manifest, inputs)
    return inputs


def require_same_weights(manifest: Manifest, inputs: CardInputs) -> None:
    """Refuse an evaluation or a record that is about other weights than the bundle's."""
    evaluation, record, compression = inputs.evaluation, inputs.record, inputs.compression
    if not manifest.holds(evaluation.weights):
        raise BadInputError(
            f"The evaluation is of other weights: it names {evaluation.weights}, "
            f"and the bundle has {manifest.identity}.",
            "Evaluate this bundle: flisak-anon evaluate BUNDLE --data SET --out FILE.",
        )
    of_graphs = {layout.COMPRESSION_RECORD: compression, layout.TAGGER_RECORD: inputs.tagger}
    for name, of_graph in of_graphs.items():
        if of_graph and of_graph.onnx_sha256 != manifest.identity.sha256:
            raise BadInputError(f"{name} is of other weights.", _ASSEMBLE_AGAIN)
    # A compressed model carries its teacher's run record.
    trained = compression.teacher.tensor_digest if compression else manifest.identity.sha256
    if record and record.tensor_digest != trained:
        raise BadInputError(f"{layout.RUN_RECORD} is of other weights.", _ASSEMBLE_AGAIN)
