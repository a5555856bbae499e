"""How the time and memory of masking a PDF grow with its pages.

    python benchmarks/pdf_scaling.py [--pages N] [--model M]

A PDF of N full pages, and one of ten times as many, are each masked from file to file in a process
of its own, which loads the model before its clock starts. Time is CPU time and memory is the peak;
both include the process that renders. The exit status is 1 if a bar is missed.
"""

import argparse
import random
import resource
import sys
import tempfile
from pathlib import Path

from reportlab.pdfgen.canvas import Canvas
from scaling import MOST_TIME_RATIO, cpu_seconds, in_own_process, peak_bytes, sentence

MOST_MEMORY_RATIO = 1.25


def write_pdf(path, pages):
    rng, canvas = random.Random(0), Canvas(str(path))
    for _ in range(pages):
        canvas.setFont("Helvetica", 10)
        for row in range(40):
            canvas.drawString(50, 790 - 18 * row, sentence(rng).replace("ł", "l").replace("ń", "n"))
        canvas.showPage()
    canvas.save()


def usage():
    from flisak_anon.documents.pdf.worker import stop_idle_workers

    stop_idle_workers()  # A child's use is known only once it has ended.
    return cpu_seconds(), peak_bytes() + peak_bytes(resource.RUSAGE_CHILDREN)


def measure(path, model):
    from flisak_anon import Anonymiser
    from flisak_anon.documents import Settings
    from flisak_anon.documents.editors import Masker
    from flisak_anon.documents.rewriting import rewrite

    anonymiser = Anonymiser.load(model, threads=1)
    anonymiser.mask(sentence(random.Random(1)))
    start, _ = usage()
    with path.open("rb") as source, path.with_suffix(".out").open("wb") as target:
        rewrite(source, target, Settings(), Masker(anonymiser), name=path.name)
        size = target.tell()
    end, peak = usage()
    return end - start, peak, size


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--pages", type=int, default=20)
    parser.add_argument("--model")
    options = parser.parse_args()
    results = []
    with tempfile.TemporaryDirectory() as folder:
        for pages in (options.pages, 10 * options.pages):
            write_pdf(path := Path(folder, f"{pages}.pdf"), pages)
            seconds, peak, size = in_own_process(measure, path, options.model)
            print(
                f"{pages:,} pages: {seconds:.1f} s, {peak / 1e6:,.0f} MB, "
                f"{size / pages / 1e3:.0f} kB of output a page",
                flush=True,
            )
            results.append((seconds, peak))
    time_ratio, memory_ratio = (large / small for small, large in zip(*results, strict=True))
    print(f"Ten times the pages: {time_ratio:.1f} times the time, {memory_ratio:.2f} the memory")
    return int(time_ratio > MOST_TIME_RATIO or memory_ratio > MOST_MEMORY_RATIO)


if __name__ == "__main__":
    sys.exit(main())
