"""Taking an element out so that what is left is still valid. A picture leaves an empty frame."""

from lxml import etree

from flisak_anon.documents.office.vocabulary import Element, name_of, sibling_tag

_SHAPE_URI = "http://schemas.microsoft.com/office/word/2010/wordprocessingShape"
_FRAME_COLOUR = "BFBFBF"
# Elements that are invalid without a child, named here without their prefixes.
_NEEDS_A_CHILD = frozenset({
    "ext", "extLst", "Choice", "oleObjects", "controls", "customProperties", "property", "imgProps",
    "stSnd", "sndAc", "buBlip", "custDataLst", "drawing", "bk", "futureMetadata",
})  # fmt: skip
_TAKES_NO_SHAPES = ("w:comment", "w:footnote", "w:endnote", "w:txbxContent")
_ANCHORS = ("xdr:twoCellAnchor", "xdr:oneCellAnchor", "xdr:absoluteAnchor")
_OPTIONAL_REFERENCES = ("x:pageSetup", "x:objectPr", "x:controlPr", "v:fill", "v:stroke")
_MEDIA = (
    "a:videoFile",
    "a:audioFile",
    "a:wavAudioFile",
    "a:quickTimeFile",
    "p14:media",
    "p:sndTgt",
)


def remove(element: Element) -> None:
    """Remove an element, and any parent that cannot do without it."""
    parent = element.getparent()
    if parent is None:
        return
    if name_of(parent) == "a:graphicData":
        _empty_graphic(parent)
        return
    parent.remove(element)
    name = name_of(parent)
    if name == "mc:AlternateContent" and parent.find("{*}Choice") is None:
        for fallback in parent.findall("{*}Fallback/*"):
            parent.addprevious(fallback)
        remove(parent)
    elif (name.partition(":")[2] in _NEEDS_A_CHILD and not len(parent)) or (
        name in _ANCHORS and name_of(element) == "xdr:contentPart"
    ):
        remove(parent)


def remove_reference(element: Element, attribute: str) -> None:
    """Remove what shows a part that is gone, which `attribute` refers to."""
    name = name_of(element)
    if name in _OPTIONAL_REFERENCES:
        del element.attrib[attribute]
    elif name == "a:blip":
        del element.attrib[attribute]
        _remove_picture(element)
    elif name == "v:imagedata" and (shape := element.getparent()) is not None:
        shape.remove(element)
        shape.attrib.update({"stroked": "t", "strokecolor": f"#{_FRAME_COLOUR}"})
    else:
        if name in _MEDIA:  # PowerPoint rejects an animation that plays what is not there.
            for timing in element.getroottree().getroot().findall("{*}timing"):
                remove(timing)
        graphic = next(element.iterancestors("{*}graphicData"), None)
        if name == "p:oleObj" and graphic is not None:
            _empty_graphic(graphic)
        else:
            remove(element)


def _remove_picture(blip: Element) -> None:
    fill = blip.getparent()
    picture = next(blip.iterancestors("{*}pic"), None)
    if fill is not None and name_of(fill) == "a:blipFill" and fill.getparent() is not None:
        fill.getparent().replace(fill, etree.Element(sibling_tag(fill, "noFill")))
    elif picture is None or picture.getparent() is None:
        remove(blip)
    elif name_of(picture.getparent()) == "a:graphicData":
        _empty_graphic(picture.getparent())
    elif name_of(picture.getparent()) != "p:oleObj":  # An object that stays needs its picture.
        _replace_with_frame(picture, blip)


def _empty_graphic(data: Element) -> None:
    """Leave a frame in the place of a graphic, such as an object, ink or a 3D model."""
    holder = next(data.iterancestors("{*}graphicFrame", "{*}inline", "{*}anchor"), None)
    if holder is not None and name_of(holder).startswith("wp:"):
        if any(name_of(ancestor) in _TAKES_NO_SHAPES for ancestor in holder.iterancestors()):
            remove(holder)
            return
        data.set("uri", _SHAPE_URI)
        data[:] = [_word_frame(data, data.find("{*}pic/{*}spPr/{*}xfrm"), holder.find("{*}extent"))]
    elif holder is not None and holder.getparent() is not None:
        _replace_with_frame(holder, data)
    else:
        del data[:]


def _replace_with_frame(old: Element, drawing: Element) -> None:
    """Put a shape with the same id and place for `old`. `drawing` is any DrawingML element."""
    parent = old.getparent()
    place = next(old.iter("{*}xfrm"), None)
    identity = next(old.iter("{*}cNvPr"), None)
    prefix = name_of(old).partition(":")[0]
    if prefix in ("pic", "wpg"):
        frame = _word_frame(drawing, place, None)
        if identity is not None:
            identity.tag = sibling_tag(frame, "cNvPr")
            frame.insert(0, identity)
    elif prefix in ("p", "xdr", "cdr") and identity is not None:
        frame = etree.Element(sibling_tag(old, "sp"))
        properties = _add(frame, "nvSpPr")
        properties.append(identity)
        _add(properties, "cNvSpPr")
        if prefix == "p":
            # A picture in a placeholder takes its place and size from the layout.
            _add(properties, "nvPr").extend(old.findall("*/{*}nvPr/{*}ph"))
        _outline(_add(frame, "spPr"), drawing, place, None)
    else:
        parent.remove(old)
        return
    parent.replace(old, frame)


def _word_frame(drawing: Element, place: Element, extent: Element) -> Element:
    frame = etree.Element(f"{{{_SHAPE_URI}}}wsp", nsmap={"wps": _SHAPE_URI})
    _add(frame, "cNvSpPr")
    _outline(_add(frame, "spPr"), drawing, place, extent)
    _add(frame, "bodyPr")
    return frame


def _outline(properties: Element, drawing: Element, place: Element, extent: Element) -> None:
    if place is None and extent is not None:
        place = etree.Element(sibling_tag(drawing, "xfrm"))
        _add(place, "off", x="0", y="0")
        _add(place, "ext", cx=extent.get("cx", "0"), cy=extent.get("cy", "0"))
    if place is not None:
        place.tag = sibling_tag(drawing, "xfrm")
        properties.append(place)
    _add(etree.SubElement(properties, sibling_tag(drawing, "prstGeom"), prst="rect"), "avLst")
    etree.SubElement(properties, sibling_tag(drawing, "noFill"))
    line = etree.SubElement(properties, sibling_tag(drawing, "ln"), w="6350")
    _add(_add(line, "solidFill"), "srgbClr", val=_FRAME_COLOUR)


def _add(parent: Element, local: str, **attributes: str) -> Element:
    return etree.SubElement(parent, sibling_tag(parent, local), attributes)
