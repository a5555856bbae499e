"""How many names come back in the form that was written, on generated Polish mail.

    python benchmarks/restoring_accuracy.py [--split validation|test] [--mails N] [--errors]

The people are the generator's own spans, so no model takes part. The validation and test splits
hold only surnames that are kept out of training. Three things are measured:

round trip   The mail is masked with the grammar option, into a mapping that remembers no text and
             is passed through JSON. The masked mail is then restored from its tags alone.
unseen case  The mapping has met only a person's full name in the nominative, and a tag asks for
             each of the six other cases. This is what a chat model's own sentence needs.
base form    The mapping has met only one of those other cases, and must give the nominative.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from random import Random

from flisak_anon import Mapping
from flisak_anon.bundle.recipe.data import GeneratedMail
from flisak_anon.languages.grammar import Case
from flisak_anon.languages.morphology import has_dictionary
from flisak_anon.masking.findings import Finding
from flisak_anon.masking.replacing import replace_document
from flisak_anon.masking.result import MaskResult
from flisak_anon.training.generator.mail import generate
from flisak_anon.training.generator.names import NamePool
from flisak_anon.training.generator.segments import PERSON

# The kinds of name in the generator's Polish mail, by weight.
KINDS = {
    "polish": 70, "rare": 10, "double_barrelled": 5, "foreign": 8, "common_word": 4, "english": 3,
}  # fmt: skip

Trial = tuple[str, str, str]  # what is measured, the form that was written, the form restored


def masked(text: str, spans: list[tuple[int, int]]) -> tuple[MaskResult, Mapping]:
    findings = [Finding(start, end, "PERSON") for start, end in spans]
    (result,) = replace_document([(text, findings)], Mapping(exact=False), grammar=True)
    return result, Mapping.from_json(result.mapping.to_json())


def round_trips(split: str, count: int) -> Iterator[Trial]:
    for mail in generate(GeneratedMail(profile="extended", split=split, count=count, seed=0)):
        if mail.language != "pl":
            continue
        spans = [(span.start, span.end) for span in mail.spans if span.label == PERSON]
        result, mapping = masked(mail.text, spans)
        for start, end in spans:
            own = [span.placeholder for span in result.spans if start <= span.start < end]
            restored = mapping.restore("\n".join(own), inflect=True)
            written = " ".join(mail.text[start:end].replace(">", " ").split())
            yield "round trip", written, restored


def single_names(split: str, count: int) -> Iterator[Trial]:
    pool, rng = NamePool(split), Random(0)
    for kind in rng.choices(list(KINDS), list(KINDS.values()), k=count):
        person = pool.person(rng, kind=kind)
        nominative = person.full()
        _, from_nominative = masked(nominative, [(0, len(nominative))])
        for case in list(Case)[1:]:
            if form := person.full(case):
                restored = from_nominative.restore(f"<PERSON_1:{case}>", inflect=True)
                yield "unseen case", form, restored
                _, from_form = masked(form, [(0, len(form))])
                yield "base form", nominative, from_form.restore("<PERSON_1>")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--split", choices=["validation", "test"], default="validation")
    parser.add_argument("--mails", type=int, default=2000, help="and as many single people")
    parser.add_argument("--errors", action="store_true", help="print each name that differs")
    options = parser.parse_args()
    names, equal = Counter(), Counter()
    for trials in (round_trips, single_names):
        for measure, written, restored in trials(options.split, options.mails):
            names[measure] += 1
            equal[measure] += written == restored
            if options.errors and written != restored:
                print(f"{measure}: {written} -> {restored}")
    shares = {
        one: {"names": names[one], "equal": round(equal[one] / names[one], 4)} for one in names
    }
    print(json.dumps({"split": options.split, "morfeusz2": has_dictionary(), **shares}, indent=2))


if __name__ == "__main__":
    main()
