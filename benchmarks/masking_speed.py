"""The whole of `Anonymiser.mask` beside the reference pipeline, and beside Presidio if installed.

    FLISAK_DATA=... python benchmarks/masking_speed.py [--standin DIR] [--model M] [--documents N]

The reference is transformers' pipeline, as the flagship's card calls it, on a full-size stand-in:
random weights cost what real ones do. The pipelines take turns on each KPWr test document, on two
threads, and none sees a text twice in one instance. `mask` and Presidio are also scored on the
documents' names. Presidio needs `presidio-analyzer` and spaCy's `pl_core_news_md`.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
THREADS = 2
MAIL = "Cześć Krzysztofie,\nprzesyłam umowę od pani Krygier, tel. 601 234 567.\n\nJan Kowalski\n"


class Hidden(NamedTuple):
    start: int
    end: int
    kind: str


class Recording:
    """Calls a pipeline, and keeps the spans that it found in each text."""

    def __init__(self, find):
        self._find, self.spans = find, {}

    def __call__(self, text):
        self.spans[text] = self._find(text)


def start_up(model):
    """Run before anything heavy is imported, since a child's peak memory starts from ours."""
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        mail = Path(folder, "mail.eml")
        mail.write_text(
            f"Subject: Umowa\nContent-Type: text/plain; charset=utf-8\n\n{MAIL}", "utf-8"
        )
        chosen = ["--model", model] if model else []
        command = [sys.executable, "-m", "flisak_anon", "mask", mail, *chosen]
        for _ in range(5):
            started = time.perf_counter()
            process = subprocess.Popen(
                command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )
            _, status, usage = os.wait4(process.pid, 0)
            if status:
                sys.exit("`flisak-anon mask` failed.")
            # Linux counts kibibytes, and macOS bytes.
            megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
            runs.append((time.perf_counter() - started, megabytes))
    return map(median, zip(*runs, strict=True))


def reference_pipeline(standin):
    import torch
    from transformers import pipeline

    from flisak_anon.masking.reference import replace_identifiers

    torch.set_num_threads(THREADS)
    tagger = pipeline("token-classification", str(standin / "base"), aggregation_strategy="simple")
    return lambda text: tagger(replace_identifiers(text).text, stride=64)


def presidio():
    from presidio_analyzer import AnalyzerEngine
    from presidio_analyzer.nlp_engine import NlpEngineProvider

    settings = {
        "nlp_engine_name": "spacy",
        "models": [{"lang_code": "pl", "model_name": "pl_core_news_md"}],
        "ner_model_configuration": {"model_to_presidio_entity_mapping": {"persName": "PERSON"}},
    }
    engine = NlpEngineProvider(nlp_configuration=settings).create_engine()
    analyser = AnalyzerEngine(nlp_engine=engine, supported_languages=["pl"])
    # Its e-mail check would fetch the public suffix list.
    analyser.registry.remove_recognizer("EmailRecognizer")
    return lambda text: [
        Hidden(found.start, found.end, found.entity_type)
        for found in analyser.analyze(text, language="pl")
        # Hiding every place and firm would lower its leak, and `mask` hides neither.
        if found.entity_type == "PERSON"
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--standin", type=Path, help="a folder with a full-size base/")
    parser.add_argument("--model", help="default: the embedded model")
    parser.add_argument("--documents", type=int, default=304, help="default: all")
    arguments = parser.parse_args()
    if not os.environ.get("FLISAK_DATA"):
        sys.exit("Set FLISAK_DATA, which holds KPWr test and FastPDN's tokenizer.")
    data, load = Path(os.environ["FLISAK_DATA"]), os.getloadavg()[0]
    seconds, megabytes = start_up(arguments.model)

    sys.path.insert(0, str(ROOT))
    from flisak_anon import Anonymiser
    from flisak_anon.corpora.reading import read_corpus
    from flisak_anon.evaluation.metrics import score
    from flisak_anon.training.compression.speed import time_interleaved
    from flisak_anon.training.machine import processor_name
    from tests.standin import make_standin

    corpus = read_corpus(data / "kpwr/kpwr-ner-n82-test.iob").texts
    documents = corpus[:: max(len(corpus) // arguments.documents, 1)]
    texts = [document.text for document in documents]
    with tempfile.TemporaryDirectory() as folder:
        if not arguments.standin:
            make_standin(Path(folder), data, tiny=False)
        anonymiser = Anonymiser.load(arguments.model, threads=THREADS)
        scored = {"mask": Recording(lambda text: anonymiser.mask(text).spans)}
        if find_spec("presidio_analyzer") and find_spec("pl_core_news_md"):
            scored["Presidio, pl_core_news_md"] = Recording(presidio())
        reference = reference_pipeline(arguments.standin or Path(folder))
        times = time_interleaved({"reference pipeline": reference, **scored}, texts)

    print(f"{len(texts)} documents; {processor_name()}, {THREADS} threads, load {load:.1f}\n")
    print("| Pipeline | ms per 1,000 characters | Times the reference's speed | F1 | Leak |")
    print("|---|--:|--:|--:|--:|")
    for name, milliseconds in times.items():
        accuracy = " | "
        if name in scored:
            counts = score(documents, [scored[name].spans[text] for text in texts])
            accuracy = f"{counts.f1:.3f} | {counts.leak_rate:.2%}"
        speed_up = times["reference pipeline"] / milliseconds
        print(f"| {name} | {milliseconds:.1f} | {speed_up:.1f} | {accuracy} |")
    print(f"\nOne mail from process start, median of 5: {seconds:.2f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
