from random import Random

from flisak_anon.bundle.recipe.training import TrainingSource
from flisak_anon.corpora.labelled import CorpusDocument
from flisak_anon.training.generator.segments import Segment, labelled_text
from flisak_anon.training.sampling import as_written


def sentence(before, entity="", label=None):
    return labelled_text([Segment(before), Segment(entity, label), Segment(".")], "pl", "prose")


def epoch(sentences, **settings):
    source = TrainingSource(path="any.iob", **settings)
    return list(as_written([CorpusDocument("", tuple(sentences))], source, Random(0)))


def test_thinning_by_entities_keeps_firms_and_places():
    sentences = [sentence("Pada"), sentence("To ", "Orlen", "ORG"), sentence("To ", "Ewa", "PER")]
    texts = epoch(sentences, share_without_entities=0)
    assert " ".join(text.text for text in texts) == "To Orlen. To Ewa."


def test_blending_renames_entities_and_keeps_their_endings_and_everyday_words():
    sentences = [
        sentence("To ", "Jan Kowalski", "PER"),
        sentence("Jadę do ", "Sarajewa", "LOC"),
        sentence("Ten uniwersytet to ", "Uniwersytet Humboldta", "ORG"),
        sentence("Mam ", "MICROSOFT", "nam_pro_software"),
    ]
    texts = epoch(sentences, blended_share=1, weight=60)
    people, places, schools, products = (
        {text.text[text.spans[at].start : text.spans[at].end] for text in texts} for at in range(4)
    )
    assert {name.startswith("Jan ") for name in people} == {True, False}
    assert (len(people) > 2, all(name.endswith("lski") for name in people)) == (True, True)
    assert {"Micrjewa", "Humbjewa"} <= places
    assert all(name.endswith("jewa") for name in places)
    assert {name.split()[0] for name in schools} == {"Uniwersytet"}
    assert "SARAOSOFT" in products
