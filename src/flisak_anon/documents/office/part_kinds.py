"""The kinds of part that an Office file has, by the last word of their relationship's type."""

import posixpath
import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


MAIN_ELEMENTS = _words("w:document x:workbook p:presentation")
# Other programs write these in markup of their own. A file opens without them, so that is no error.
OPTIONAL_MARKUP = _words(
    """
    core-properties extended-properties extendedProperties custom-properties customProperties
    customXmlProps vmlDrawing people commentsExtended commentsIds commentsExtensible
    """
)
MARKUP = OPTIONAL_MARKUP | _words(
    """
    officeDocument theme themeOverride styles comments
    chart chartEx chartStyle chartColorStyle chartUserShapes
    diagramData diagramLayout diagramQuickStyle diagramColors diagramDrawing

    stylesWithEffects settings webSettings fontTable numbering header footer footnotes endnotes
    glossaryDocument

    worksheet chartsheet dialogsheet xlMacrosheet xlIntlMacrosheet sharedStrings calcChain drawing
    table pivotTable pivotCacheDefinition pivotCacheRecords externalLink threadedComment person
    ctrlProp sheetMetadata slicer slicerCache timeline timelineCache connections queryTable
    namedSheetView FeaturePropertyBag

    slide slideLayout slideMaster notesSlide notesMaster handoutMaster presProps viewProps
    tableStyles commentAuthors authors tags
    """
)
"""XML in the standard's own vocabulary."""
DOCUMENTS = _words("package oleObject aFChunk customXml")
"""Files of any format, which are masked in turn."""
LINKS = _words(
    """
    hyperlink image audio video media oleObject package frame subDocument slide transform
    attachedTemplate mailMergeSource mailMergeHeaderSource externalLinkPath externalLinkLongPath
    xlPathMissing xlStartup xlAlternateStartup xlLibrary
    """
)
"""What may lie outside the file."""

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")  # "slide" and "Layout" in slideLayout
_WORDS_OF_NAMES = {
    word.lower()
    for name in MARKUP | DOCUMENTS | LINKS
    for word in _WORD.findall(name)
} | _words(
    """
    word xl ppt doc app item embedding microsoft excel power point presentation workbook macro
    enabled vba project printer thumbnail active x afchunk modern odttf docx docm xlsx xlsm pptx
    pptm sldx bin png jpg jpeg gif emf wmf svg tif tiff htm html mht txt eml pdf
    """
)  # fmt: skip
# word/header1.xml. A name with seven digits or more could hold a phone number.
_PLAIN_NAME = re.compile(r"(?!(?:\D*\d){7})[A-Za-z][\w/.-]*", re.ASCII)
_PLAIN_EXTENSION = re.compile(r"\.[a-z][a-z\d]{1,4}")
# application/vnd.ms-excel.person+xml, text/html
_CONTENT_TYPE = re.compile(
    r"application/vnd\.(?:openxmlformats|ms)-[\w.+-]{1,90}|(?:application|text|message)/[a-z\d+-]{1,12}"
)


def safe_name(name: str, number: int, *, is_taken: bool) -> str:
    """Return a part's name if it is made of the standard's words, and a numbered one otherwise."""
    if (
        not is_taken
        and _PLAIN_NAME.fullmatch(name)
        and all(
            word.lower() in _WORDS_OF_NAMES or word.lower().removesuffix("s") in _WORDS_OF_NAMES
            for word in _WORD.findall(name)
        )
    ):
        return name
    folder = name.partition("/")[0]
    extension = posixpath.splitext(name)[1].lower()
    return "{}/renamed{}{}".format(
        folder if folder in ("word", "xl", "ppt", "docProps", "customXml") else "parts",
        number,
        extension if _PLAIN_EXTENSION.fullmatch(extension) else ".bin",
    )


def safe_content_type(declared: str) -> str:
    """Return a content type if it has the shape of one of the standard's."""
    return declared if _CONTENT_TYPE.fullmatch(declared) else "application/xml"
