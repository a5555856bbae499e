"""How masking a Word, Excel or PowerPoint file grows with its size, and the memory at the limits.

    python benchmarks/office_scaling.py [--scale N] [--only CASE…] [--limits] [--model M]

Each case is masked at one size and at ten times that size, each in a process of its own that loads
the model before its clock starts. `--limits` masks instead the heaviest files that the limits let
through. The bars are judged on CPU time and peak memory. The exit status is 1 if one is missed.
"""

import argparse
import io
import random
import sys
import time
import zipfile

from scaling import (
    HEADERS,
    MOST_MEMORY_BYTES,
    MOST_TIME_RATIO,
    in_own_process,
    peak_bytes,
    phone,
    sentence,
    surname,
)


def saved(document):
    target = io.BytesIO()
    document.save(target)
    return target.getvalue()


def word_file(body):
    import docx

    source, target = zipfile.ZipFile(io.BytesIO(saved(docx.Document()))), io.BytesIO()
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in source.namelist():
            content = source.read(name)
            if name == "word/document.xml":
                content = content.replace(b"<w:body>", b"<w:body>" + body.encode())
            archive.writestr(name, content)
    return target.getvalue()


def pages(count, rng):
    lines = (sentence(rng) for _ in range(30 * count))
    run = '<w:r><w:t xml:space="preserve">{}</w:t></w:r>'.format
    return word_file("".join(f"<w:p>{run(line[:14])}{run(line[14:])}</w:p>" for line in lines))


def sheet(height, width, rng, value=None):
    import xlsxwriter

    values = (surname, phone, lambda rng: rng.randrange(10**5) / 100, lambda _: "bez uwag")
    target = io.BytesIO()
    with xlsxwriter.Workbook(target) as book:
        cells = book.add_worksheet()
        cells.write_row(0, 0, [HEADERS[column % 4] for column in range(width)])
        for row in range(1, height):
            cells.write_row(row, 0, [(value or values[at % 4])(rng) for at in range(width)])
    return target.getvalue()


def slides(count, rng):
    import pptx

    deck = pptx.Presentation()
    for _ in range(count):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.placeholders[1].text = "\n".join(sentence(rng) for _ in range(5))
    return saved(deck)


CASES = {
    "pages": (20, pages),
    "rows": (1_000, lambda count, rng: sheet(count, 4, rng)),
    "columns": (800, lambda count, rng: sheet(5, count, rng)),
    "slides": (40, slides),
}


def repeated(markup):
    return lambda count, _: word_file(markup * count)


# Each is within a few per cent of a limit: on pieces, on characters, or on hidden values.
HEAVIEST = {
    "formatting": (860_000, repeated('<w:p><w:pPr><w:jc w:val="left"/></w:pPr></w:p>')),
    "runs": (1_740_000, repeated("<w:p><w:t>.</w:t></w:p>")),
    "fractions": (100_000, lambda count, rng: sheet(count, 10, rng, random.Random.random)),
    "labelled": (132_000, lambda count, rng: sheet(count, 4, rng)),
    "pages": (8_000, pages),
}


def build(case, count, limits):
    return (HEAVIEST if limits else CASES)[case][1](count, random.Random(0))


def measure(content, model):
    from flisak_anon import Anonymiser
    from flisak_anon.documents import Settings, mask_bytes

    anonymiser = Anonymiser.load(model, threads=1)
    mask_bytes(pages(1, random.Random(1)), anonymiser, Settings())
    start = time.process_time()
    mask_bytes(content, anonymiser, Settings())
    return time.process_time() - start, peak_bytes()


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--only", nargs="+")
    parser.add_argument("--limits", action="store_true")
    parser.add_argument("--model")
    options = parser.parse_args()
    missed = False
    for case, (size, _) in (HEAVIEST if options.limits else CASES).items():
        if options.only and case not in options.only:
            continue
        times = []
        for factor in (1,) if options.limits else (1, 10):
            count = int(size * options.scale) * factor
            content = in_own_process(build, case, count, options.limits)
            seconds, peak = in_own_process(measure, content, options.model)
            print(f"{case}: {count:,} in {seconds:.2f} s and {peak / 1e6:,.0f} MB", flush=True)
            times.append(seconds)
            missed |= peak > MOST_MEMORY_BYTES
        if not options.limits:
            print(f"{case}: ten times the size takes {times[1] / times[0]:.1f} times as long")
            missed |= times[1] > MOST_TIME_RATIO * times[0]
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
