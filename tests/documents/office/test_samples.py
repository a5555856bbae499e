"""Files that Word, Excel and PowerPoint saved, from the public data."""

import io
import re
from collections import Counter

import openpyxl
import pytest
from lxml import etree

from tests.documents.office.packages import (
    NAMESPACES,
    everything_in,
    mask,
    masked_and_restored,
    unzipped,
    zipped,
)
from tests.masking.known_names import knowing

# Authors, accounts and addresses, which must go whatever the model thinks.
HIDDEN_BY_RULE = {
    "excel-comments-mailto-names.xlsx": ["Burch", "Torchbox", "dev@poi.apache.org"],
    "excel-formulas-cached-strings.xlsx": ["Burch"],
    "excel-hidden-sheet.xlsx": ["Markham", "Kozlov"],
    "excel-inline-strings.xlsx": ["Burch"],
    "excel-mac-threaded-comments.xlsx": ["Pankaj", "Chaudhary", "workdayinternal", "Apache POI"],
    "excel-pivot-cache-people.xlsx": ["Botha"],
    "excel-rich-text-charts-comments.xlsx": ["Steven", "XPVMWARE01", "faustm"],
    "powerpoint-comment.pptx": ["Allison", "Timothy", "S-1-5-21"],
    "powerpoint-notes-comments-embedded.pptx": ["Vives", "XPVMWARE01", "martinc@iadb.org"],
    "powerpoint-notes.pptx": ["Burch", "kiwiwings"],
    "word-comment-with-picture.docx": ["Burch"],
    "word-custom-properties.docx": ["Jouvin", "EJ04325S"],
    "word-embedded-outlook-message.docx": ["Jeremy", "Anderson", "JANDER", "bubbasmith", "bob@bob"],
    "word-everything.docx": ["Allison", "tallison", "Timothy", "S-1-5-21", "Mattmann", "Zitting"],
    "word-form-fields-footnotes.docx": ["XPVMWARE01"],
    "word-header-footer-unicode.docx": ["Burch"],
    "word-mac-content-controls.docx": ["Vikas", "Garg", "Test User"],
    "word-mac-tracked-changes.docx": ["Henning", "Femmer"],
    "word-mail-merge-letter-danish.docx": ["Morten", "Holm", "Administrator"],
    "word-text-boxes.docx": ["Windows User"],
}
# Names that only running text holds.
HIDDEN_BY_MODEL = {
    "word-mail-merge-letter-danish.docx": ["Hans Jensen"],
    "word-header-footer-unicode.docx": ["Molière"],
}
NAMES = [name for names in HIDDEN_BY_MODEL.values() for name in names]
EXTENSIONS = ("docx", "xlsx", "pptx")


@pytest.fixture(scope="module")
def samples(data_folder):
    return {name: (data_folder / "office" / name).read_bytes() for name in HIDDEN_BY_RULE}


@pytest.fixture(scope="module")
def outputs(samples):
    """Each sample masked, and then restored."""
    anonymiser = knowing(*NAMES)
    return {name: masked_and_restored(content, anonymiser) for name, content in samples.items()}


def personal_data(name, original):
    values = HIDDEN_BY_RULE[name] + HIDDEN_BY_MODEL.get(name, [])
    if "pivot" in name:
        rows = (cell.text for cell in texts_of(original, "xl/sharedStrings.xml"))
        values += [text for text in rows if re.fullmatch(r"[A-Z]\w+ [A-Z]\w+|[\d.]{7,}", text)]
        values = [value for value in values if value not in ("Row Labels", "Grand Total")]
    return values


def texts_of(content, part):
    return etree.fromstring(unzipped(content)[part]).iter("{*}t")


def left_in(content, values):
    text = everything_in(content)
    return [
        value for value in values if re.search(rf"(?<!\w){re.escape(value)}(?![a-z])", text, re.I)
    ]


@pytest.mark.parametrize("name", HIDDEN_BY_RULE)
def test_no_part_holds_a_name_or_an_address(samples, outputs, name):
    values = personal_data(name, samples[name])
    assert left_in(samples[name], values) == values
    assert left_in(outputs[name][0], values) == []


@pytest.mark.parametrize("name", HIDDEN_BY_RULE)
def test_the_text_is_restored(samples, outputs, name):
    def cells(content):
        return [list(sheet.values) for sheet in openpyxl.load_workbook(io.BytesIO(content))]

    def letters(content):
        parts = (part for key, part in unzipped(content).items() if key.endswith(".xml"))
        runs = (run.text or "" for part in parts for run in etree.fromstring(part).iter("{*}t"))
        return Counter("".join(runs))

    text = cells if name.endswith(".xlsx") else letters
    assert text(outputs[name][1]) == text(samples[name])


# Where a planted name may stay, since no person is meant there: fonts, languages, geometry, the
# names of programs, and the settings of animations.
NEVER_READ = re.compile(
    r"\w+@(typeface|panose|script|font|lang|altLang|fmla|eqn|adj|path|prst|mods|[fs]\w+color|color2?"
    r"|connectlocs|wrapcoords|filter|[Pp]rogI[dD]|default\w+Style|codeName|appName|hash|salt"
    r"|cryptProvider|inval\w+Chars|evtFilter|ptsTypes)"
    r"|(rFonts|lang|themeFontLang|Sources)@\w+"
    r"|(font|gd|lsdException|compatSetting|smartTagType|feature)@name"
    r"|(altName|mathFont|name|rFont|lid|dateFormat|docPartGallery|noLineBreaks\w+)@val"
    r"|font@face|fld@type|smartTag@element|Application|PresentationFormat|SourceType|attrName|language"
    # Built-in styles, and number formats, whose only words are in quotation marks.
    r"|style@styleId|(\w+Style|basedOn|next|link)@val|cellStyle@name|(numFmt@)?formatCode"
)


@pytest.mark.parametrize("name", HIDDEN_BY_RULE)
def test_a_name_planted_in_every_text_and_attribute_stays_only_in_fonts_and_the_like(samples, name):
    def planted(part):
        root = etree.fromstring(part)
        for element in root.iter("*"):
            if not len(element):
                element.text = f"{element.text or ''} Jan Kowalski "
            for key, value in element.items():
                if not key.startswith((f"{{{NAMESPACES['r']}", f"{{{NAMESPACES['mc']}")):
                    element.set(key, value if key == "Requires" else f"{value} Jan Kowalski")
        return etree.tostring(root)

    parts = {key: part for key, part in unzipped(samples[name]).items() if "oleObject" not in key}
    markup = [key for key in parts if key.endswith((".xml", ".vml")) and key[0] != "["]
    masked = unzipped(mask(zipped(parts | {key: planted(parts[key]) for key in markup})).content)

    places = set()
    for key in masked.keys() & markup:
        for element in etree.fromstring(masked[key]).iter("*"):
            local = etree.QName(element).localname
            places |= {local} if "Kowalski" in (element.text or "") else set()
            places |= {
                f"{local}@{etree.QName(attribute).localname}"
                for attribute, value in element.items()
                if "Kowalski" in value
            }
    assert sorted(place for place in places if not NEVER_READ.fullmatch(place)) == []


def test_every_output_converts_in_libreoffice(outputs, libreoffice, tmp_path):
    for name, (masked, _) in outputs.items():
        (tmp_path / name).write_bytes(masked)
    converted = libreoffice(sorted(tmp_path.iterdir()), "pdf")
    assert {path.stem for path in converted.iterdir()} == {name[:-5] for name in outputs}


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_samples_that_libreoffice_saved_again_pass_too(
    samples, data_folder, libreoffice, extension
):
    names = [name for name in samples if name.endswith(extension)]
    folder = libreoffice([data_folder / "office" / name for name in names], extension)
    for name in names:
        masked = mask((folder / name).read_bytes(), knowing(*NAMES)).content
        assert left_in(masked, personal_data(name, samples[name])) == [], name
