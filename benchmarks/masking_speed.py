"""The whole of `Anonymiser.mask` beside the reference pipeline, and beside Presidio if installed.

    FLISAK_DATA=... python benchmarks/masking_speed.py [--standin DIR] [--model M] [--documents N]

The reference is transformers' pipeline, as the flagship's card calls it, on a full-size stand-in:
random weights cost what real ones do. The pipelines take turns on each KPWr test document, on two
threads, and none sees a text twice in one instance. Presidio needs `presidio-analyzer` and spaCy's
`pl_core_news_md`.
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

ROOT = Path(__file__).resolve().parents[1]
THREADS = 2
BATCH_OF_DOCUMENTS = 20
MAIL = "Cześć Krzysztofie,\nprzesyłam umowę od pani Krygier, tel. 601 234 567.\n\nJan Kowalski\n"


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
    return lambda text: analyser.analyze(text, language="pl")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--standin", type=Path, help="a folder with a full-size base/")
    parser.add_argument("--model", help="default: the embedded model")
    parser.add_argument("--documents", type=int, default=100)
    arguments = parser.parse_args()
    if not os.environ.get("FLISAK_DATA"):
        sys.exit("Set FLISAK_DATA, which holds KPWr test and FastPDN's tokenizer.")
    data, load = Path(os.environ["FLISAK_DATA"]), os.getloadavg()[0]
    seconds, megabytes = start_up(arguments.model)

    sys.path.insert(0, str(ROOT))
    from flisak_anon import Anonymiser
    from flisak_anon.corpora.reading import read_corpus
    from flisak_anon.training.compression.speed import time_interleaved
    from flisak_anon.training.machine import processor_name
    from tests.standin import make_standin

    corpus = read_corpus(data / "kpwr/kpwr-ner-n82-test.iob").texts
    texts = [text.text for text in corpus[:: max(len(corpus) // arguments.documents, 1)]]
    with tempfile.TemporaryDirectory() as folder:
        if not arguments.standin:
            make_standin(Path(folder), data, tiny=False)
        anonymiser = Anonymiser.load(arguments.model, threads=THREADS)
        reference = reference_pipeline(arguments.standin or Path(folder))
        pipelines = {"reference pipeline": reference, "mask": anonymiser.mask}
        if find_spec("presidio_analyzer") and find_spec("pl_core_news_md"):
            pipelines["Presidio, pl_core_news_md"] = presidio()
        single = time_interleaved(pipelines, texts)

        # Other documents, so that no word of them is in the dictionary's cache for being re-read.
        unseen = [text.text for text in corpus if text.text not in set(texts)][: len(texts)]
        spent = {"reference": 0.0, "batch": 0.0}
        for start in range(0, len(unseen), BATCH_OF_DOCUMENTS):
            batch = unseen[start : start + BATCH_OF_DOCUMENTS]
            started = time.perf_counter()
            list(map(reference, batch))
            between = time.perf_counter()
            anonymiser.mask_many(batch)
            spent["reference"] += between - started
            spent["batch"] += time.perf_counter() - between

    print(f"{len(texts)} documents; {processor_name()}, {THREADS} threads, load {load:.1f}\n")
    print("| Pipeline | ms per 1,000 characters | Times the reference's speed |\n|---|--:|--:|")
    for name, milliseconds in single.items():
        print(
            f"| {name} | {milliseconds:.1f} | {single['reference pipeline'] / milliseconds:.1f} |"
        )
    if unseen:
        milliseconds = spent["batch"] * 1e6 / sum(map(len, unseen))
        print(f"| mask_many | {milliseconds:.1f} | {spent['reference'] / spent['batch']:.1f} |")
    print(f"\nOne mail from process start, median of 5: {seconds:.2f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
