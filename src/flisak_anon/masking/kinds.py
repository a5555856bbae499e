"""The kinds of data that can be hidden, and the labels of models and corpora that stand for them.

A kind's name is also the word in its placeholder.
"""

PERSON = "PERSON"
ORGANIZATION = "ORGANIZATION"
LOCATION = "LOCATION"
ADDRESS = "ADDRESS"
DATE_TIME = "DATE_TIME"

EMAIL = "EMAIL"
PHONE = "PHONE"
PESEL = "PESEL"
IBAN = "IBAN"
ID_CARD = "ID_CARD"
IP = "IP"
PAYMENT_CARD = "PAYMENT_CARD"
NIP = "NIP"
REGON = "REGON"
PASSPORT = "PASSPORT"
DRIVING_LICENCE = "DRIVING_LICENCE"
RESIDENCE_CARD = "RESIDENCE_CARD"
LAND_REGISTER = "LAND_REGISTER"
VEHICLE_PLATE = "VEHICLE_PLATE"
VIN = "VIN"
PROFESSIONAL_ID = "PROFESSIONAL_ID"  # a licence to practise, such as a doctor's
INSURANCE_ID = "INSURANCE_ID"  # a health insurance number or card
NATIONAL_ID = "NATIONAL_ID"  # a personal, tax or social security number with no kind of its own
SECRET = "SECRET"  # a password, PIN, card security code or API key
LOGIN = "LOGIN"

CUSTOM = "CUSTOM"  # a term on the always-hide list

MODEL_KINDS = (PERSON, ORGANIZATION, LOCATION, ADDRESS, DATE_TIME)
REFERENCE_PATTERN_KINDS = (EMAIL, PHONE, PESEL, IBAN, ID_CARD, IP)
PATTERN_KINDS = (
    *REFERENCE_PATTERN_KINDS,
    PAYMENT_CARD,
    NIP,
    REGON,
    PASSPORT,
    DRIVING_LICENCE,
    RESIDENCE_CARD,
    LAND_REGISTER,
    VEHICLE_PLATE,
    VIN,
    PROFESSIONAL_ID,
    INSURANCE_ID,
    NATIONAL_ID,
    SECRET,
    LOGIN,
)
# Home addresses and birth dates: both patterns and models find them, and they are off by default.
STRICT_ONLY_KINDS = (ADDRESS, DATE_TIME)
ALL_KINDS = (*MODEL_KINDS, *PATTERN_KINDS, CUSTOM)

DEFAULT_KINDS = (PERSON, *PATTERN_KINDS)
STRICT_KINDS = (*DEFAULT_KINDS, *STRICT_ONLY_KINDS)
REFERENCE_KINDS = (PERSON, *REFERENCE_PATTERN_KINDS)

_KIND_BY_LABEL = {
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
_KIND_BY_PREFIX = {"nam_liv_person": PERSON, "nam_org": ORGANIZATION, "nam_loc": LOCATION}


def split_label(label: str) -> tuple[bool, str]:
    """Return whether the label opens an entity, and its category without the prefix."""
    if label[:2] in ("B-", "I-", "E-", "L-", "S-", "U-"):
        return label[0] in "BSU", label[2:]
    return False, label


def kind_of(label: str) -> str | None:
    """Return the kind that a KPWr, CoNLL, generator or five-kind label stands for, if any."""
    category = split_label(label)[1].lower()
    if category in _KIND_BY_LABEL:
        return _KIND_BY_LABEL[category]
    return next((kind for stem, kind in _KIND_BY_PREFIX.items() if category.startswith(stem)), None)
