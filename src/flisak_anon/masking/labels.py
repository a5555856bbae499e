"""What the labels of models and corpora mean."""

from flisak_anon.masking.kinds import ADDRESS, DATE_TIME, LOCATION, ORGANIZATION, PERSON

_KINDS = {
    **dict.fromkeys(
        ("nam_liv_person", "nam_liv_character", "nam_liv_god", "nam_adj_person"), PERSON
    ),
    **dict.fromkeys(("per", "person", "persname"), PERSON),
    **dict.fromkeys(("org", "organization", "organisation", "orgname"), ORGANIZATION),
    **dict.fromkeys(("loc", "location", "gpe", "placename", "geogname"), LOCATION),
    **dict.fromkeys(("nam_fac_road", "nam_fac_square", "nam_fac_park"), LOCATION),
    **dict.fromkeys(("nam_fac_bridge", "nam_fac_goe", "nam_fac_goe_stop"), LOCATION),
    "address": ADDRESS,
    **dict.fromkeys(("date", "date_time", "birth_date"), DATE_TIME),
    # KPWr files nationalities ("Polacy") under organisations; nobody else does.
    "nam_org_nation": None,
}
_FAMILIES = {"nam_liv_person": PERSON, "nam_org": ORGANIZATION, "nam_loc": LOCATION}


def split_label(label: str) -> tuple[bool, str]:
    """Return whether the label opens an entity, and its category without the prefix."""
    if label[:2] in ("B-", "I-", "E-", "L-", "S-", "U-"):
        return label[0] in "BSU", label[2:]
    return False, label


def kind_of(label: str) -> str | None:
    """Return the kind that a KPWr, CoNLL, generator or five-kind label stands for, if any."""
    category = split_label(label)[1].lower()
    if category in _KINDS:
        return _KINDS[category]
    return next((kind for stem, kind in _FAMILIES.items() if category.startswith(stem)), None)
