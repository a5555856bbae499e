from random import Random

from flisak_anon.training.generator import segment_noise as noise
from flisak_anon.training.generator.segments import PERSON, Segment, labelled_text, plain


def test_offsets_survive_a_change_of_length():
    segments = [Segment("Gruß, "), Segment("Weiß", PERSON)]
    text = labelled_text(noise.recased(segments, Random(0), lower_share=0), "pl", "prose")
    assert text.text[text.spans[0].start : text.spans[0].end] == "WEISS"


def test_types_without_polish_letters():
    assert plain(noise.unaccented([Segment("Zażółć gęślą jaźń, Ł.")])) == "Zazolc gesla jazn, L."


def test_a_transcript_has_no_punctuation_or_capitals():
    said = [Segment("Halo, "), Segment("Aniu", PERSON), Segment("?")]
    assert plain(noise.transcribed(said)) == "halo aniu"


def test_a_scan_misreads_some_letters_and_keeps_the_label():
    (name,) = noise.scanned([Segment("Kowalski " * 30, PERSON)], Random(0))
    assert 0 < name.text.count("Kowalski") < 30
    assert name.label == PERSON
