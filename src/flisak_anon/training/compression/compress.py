"""Compressing as a recipe says, from its teacher to an int8 checkpoint with a record."""

import os
import shutil
from pathlib import Path

from flisak_anon.atomic import atomic_folder
from flisak_anon.bundle import layout
from flisak_anon.bundle.compression_record import CompressionRecord, Student, Teacher
from flisak_anon.bundle.hashing import file_sha256
from flisak_anon.bundle.recipe import Recipe
from flisak_anon.bundle.recipe.compression import CompressionSettings
from flisak_anon.bundle.versions import library_versions
from flisak_anon.errors import BadInputError
from flisak_anon.progress import say
from flisak_anon.training.compression.teacher import TrainedTeacher, find_teacher
from flisak_anon.training.mixture import Mixture
from flisak_anon.training.run_folder import RunFolder

_LIBRARIES = ("numpy", "onnx", "onnxruntime", "tokenizers", "torch", "transformers")
# Changing one of these settings exports the students again, but retrains none of them.
_NOT_TRAINING_SETTINGS = {
    "teacher", "seeds", "export_tolerance", "masking", "lowest_speedup", "conflicts_of_interest",
}  # fmt: skip


def compress(
    recipe: Recipe,
    *,
    teacher: str | Path | None = None,
    base: Path | None = None,
    out: Path | None = None,
    restart: bool = False,
) -> Path:
    """Compress or resume, unless the run has finished, and return its ONNX model's folder.

    `teacher` is a checkpoint. Without it, the teacher's recipe is trained, from `base` if given.
    """
    settings = recipe.compression
    if settings is None:
        raise BadInputError(
            f"The recipe {recipe.name} has no `compression` table.", "Use `flisak-anon train`."
        )
    if os.environ.get("WORLD_SIZE", "1") != "1":
        raise BadInputError("Compression runs in one process.", "Start it without torchrun.")
    run = RunFolder(recipe.name, out)
    training_settings = settings.model_dump(exclude=_NOT_TRAINING_SETTINGS)
    del training_settings["schedule"]["save_every"]
    if not restart:
        run.refuse_changes({"compression": training_settings})
    trained = find_teacher(settings.teacher, teacher, base)
    inputs: dict[str, object] = {
        "compression": training_settings,
        "teacher": trained.record.tensor_digest,
    }
    if restart:
        run.discard()
    run.refuse_changes(inputs)
    record_file = run.checkpoint / layout.COMPRESSION_RECORD
    if not record_file.is_file() or CompressionRecord.read(record_file).settings != settings:
        _compress(recipe, settings, trained, run, inputs)
    return run.checkpoint


def variants(checkpoint: Path) -> dict[str, Path]:
    """Return the models that a run left beside its checkpoint, to be evaluated with it."""
    record_file = checkpoint / layout.COMPRESSION_RECORD
    if not record_file.is_file():
        return {}
    seeds = [f"seed-{each.seed}" for each in CompressionRecord.read(record_file).students[1:]]
    folders = {name: checkpoint.parent / name for name in ("teacher", "fp32", *seeds)}
    return {name: folder for name, folder in folders.items() if folder.is_dir()}


def _compress(
    recipe: Recipe,
    settings: CompressionSettings,
    teacher: TrainedTeacher,
    run: RunFolder,
    inputs: dict[str, object],
) -> None:
    # Imported here, so that a finished run or a refusal does not wait for torch.
    from flisak_anon.training.compression.distil import Distillation
    from flisak_anon.training.compression.export import export_float, export_quantised
    from flisak_anon.training.compression.speed import measure_speed
    from flisak_anon.training.machine import describe_hardware

    extra_sources = Mixture(recipe, settings.sources, mail=None, validation=(), seed=0)
    inputs["data"] = {used.source: used.sha256 for used in extra_sources.data}
    run.refuse_changes(inputs)
    corpus = teacher.corpus()
    distillation = Distillation(settings, teacher, corpus, extra_sources.epoch().texts, run.path)
    tokenizer, windows = distillation.trimmed.tokenizer, distillation.windows
    tokens = sum(len(window.input_ids) for window in windows)
    say(f"Keeping {tokenizer.get_vocab_size():,} pieces; an epoch has {tokens:,} tokens")
    run.start(inputs)
    (run.path / "teacher").unlink(missing_ok=True)
    (run.path / "teacher").symlink_to(teacher.folder)

    students: list[Student] = []
    for seed in settings.seeds:
        model, metrics = distillation.student(seed)
        if not students:
            export_difference = export_float(
                model, tokenizer, settings.masking, run.path / "fp32", settings.export_tolerance
            )
        folder = run.path / f"seed-{seed}"
        export_quantised(model, tokenizer, settings.masking, folder, windows)
        sha256 = file_sha256(folder / layout.QUANTISED_ONNX)
        students.append(Student(seed=seed, onnx_sha256=sha256, **metrics.model_dump()))

    say("Timing the student against its teacher")
    shipped = run.path / f"seed-{settings.seeds[0]}"
    texts = [text.text for text in corpus.real_validation or corpus.synthetic_validation]
    data = "held-out real text" if corpus.real_validation else "validation mail"
    config = distillation.teacher.config
    record = CompressionRecord(
        recipe=recipe.name,
        settings=settings,
        teacher=Teacher(
            recipe=teacher.recipe.name,
            tensor_digest=teacher.record.tensor_digest,
            layers=config.num_hidden_layers,
            vocabulary=config.vocab_size,
        ),
        corpus=corpus.summary,
        data=extra_sources.data,
        tokens=tokens,
        vocabulary=tokenizer.get_vocab_size(),
        students=tuple(students),
        export_difference=export_difference,
        hardware=describe_hardware(settings.schedule.bf16),
        speed=measure_speed(teacher.folder, shipped, texts, data),
        versions=library_versions(_LIBRARIES),
    )
    with atomic_folder(run.checkpoint) as folder:
        shutil.copytree(shipped, folder, dirs_exist_ok=True)
        shutil.copyfile(teacher.folder / layout.RUN_RECORD, folder / layout.RUN_RECORD)
        record.write(folder / layout.COMPRESSION_RECORD)
