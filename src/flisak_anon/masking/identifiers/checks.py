"""The validators that a row can name in `check`.

A name is one of those here, a module of python-stdnum, or a function in the pack's `checks.py`.
The libraries take tens of milliseconds to import, so each is imported when first needed.
"""

import ipaddress
import re
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module

# The first digits and the length of Visa, Mastercard, Maestro, JCB, Amex and Diners cards.
_CARD_ISSUER = re.compile(
    r"(?:4...|5[0-8]..|2[2-7]..|6[0-7]..|35..).{12}|3[47].{13}|3[068].{12}|(?:4.|6[27]).{17}"
)
_SHORTEST_PHONE = 8  # With fewer digits, "+48 601 234" is as likely a change in a sum.
_MOST_REGIONS = 3  # Twenty-five share +1. The rest are found by their length.
# Face::add, rows[1::2], and the bytes of a key's fingerprint.
_NOT_IPV6 = re.compile(r"[^0-9]+|[0-9]{1,2}::[0-9]{1,2}|(?:\w\w?:){7}\w\w?")


def load_check(name: str, language: str, regions: tuple[str, ...]) -> Callable[[str], bool]:
    """Return the validator of this name, for a row of the pack with these phone regions."""
    if name in ("phone", "mobile_phone"):
        return partial(_is_phone, regions=regions, mobile=name == "mobile_phone")
    if name in _CHECKS:
        return _CHECKS[name]
    is_stdnum = name.startswith("stdnum.")
    module = import_module(name if is_stdnum else f"flisak_anon.languages.{language}.checks")
    check: Callable[[str], bool] = getattr(module, "is_valid" if is_stdnum else name)
    return check


def _is_phone(number: str, regions: tuple[str, ...], mobile: bool) -> bool:
    is_round_sum = number.endswith("00000")
    return not is_round_sum and _is_in_numbering_plan(number, regions, mobile)


def _is_in_numbering_plan(number: str, regions: tuple[str, ...], mobile: bool) -> bool:
    # phonenumbers only judges candidates. Its own matcher takes amounts for numbers, and gives up
    # without a word after 65,535 tries.
    import phonenumbers

    for region in regions:
        metadata = phonenumbers.PhoneMetadata.metadata_for_region(region)
        if metadata is None:
            raise ValueError(f"A pack names the unknown phone region {region}.")
        lines = [metadata.mobile] if mobile else [metadata.mobile, metadata.fixed_line]
        if not mobile:
            lines += [metadata.toll_free, metadata.shared_cost, metadata.voip, metadata.uan]
        prefixes = ("", metadata.national_prefix or "0", str(metadata.country_code))
        digits = number.removeprefix("+").removeprefix("00")
        nationals = [digits[len(prefix) :] for prefix in prefixes if digits.startswith(prefix)]
        # The numbering plan is read directly, as parsing a number for each region is ten times
        # slower.
        if any(
            _compiled(line.national_number_pattern).fullmatch(national)
            for line in lines
            if line and line.national_number_pattern
            for national in nationals
            if len(national) in line.possible_length
        ):
            return True
    return False


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


def _split_country(number: str) -> tuple[tuple[str, ...], str]:
    """Return the regions that share a number's country code, and the digits after the code."""
    import phonenumbers

    digits = number.removeprefix("+").removeprefix("00")
    for length in () if digits.startswith("0") else (1, 2, 3):
        regions = phonenumbers.COUNTRY_CODE_TO_REGION_CODE.get(int(digits[:length]), ())
        if regions and regions[0].isalpha():  # "001" stands for satellite and freephone codes
            return regions[:_MOST_REGIONS], digits[length:]
    return (), digits


def _is_international_phone(number: str) -> bool:
    regions, national = _split_country(number)
    return _is_in_numbering_plan(national, regions, mobile=False)


def _has_phone_length(number: str) -> bool:
    import phonenumbers

    regions, national = _split_country(number)
    plan = phonenumbers.PhoneMetadata.metadata_for_region(regions[0]) if regions else None
    lines = (plan.mobile, plan.fixed_line) if plan else ()
    longest = max((length for line in lines if line for length in line.possible_length), default=0)
    return _SHORTEST_PHONE <= len(national) <= longest


def _has_iban_length(number: str) -> bool:
    return len(number) == _iban_length(number[:2]) and sum(map(str.isalpha, number)) <= 8


def _is_iban(number: str) -> bool:
    if len(number) != _iban_length(number[:2]) or not number.isascii():
        return False
    moved = number[4:] + number[:4]
    return int("".join(str(int(character, 36)) for character in moved)) % 97 == 1


@cache
def _iban_length(country: str) -> int:
    from stdnum import numdb

    layout = numdb.get("iban").info(country)[0][1].get("bban", "")  # such as 8!n16!n
    return 4 + sum(map(int, re.findall("[0-9]+", layout)))


def _is_payment_card(number: str) -> bool:
    from stdnum import luhn

    return bool(_CARD_ISSUER.fullmatch(number) and luhn.is_valid(number))


def _is_vin(number: str) -> bool:
    # Only North American numbers have a check digit, so this asks for a maker's and a model's code.
    return sum(map(str.isalpha, number[:11])) >= 3 and not number[:3].isdigit()


def _is_ipv4(address: str) -> bool:
    # Logs may pad a part to three digits. Two, as in 11.07.19.0, are a classification's.
    parts = re.findall("[0-9]+", address.replace("\n", ""))
    return all(int(part) <= 255 and not re.fullmatch("0.", part) for part in parts)


def _is_ipv6(address: str) -> bool:
    try:
        ipaddress.IPv6Address(address)
    except ValueError:
        return False
    return not _NOT_IPV6.fullmatch(address)


_CHECKS: dict[str, Callable[[str], bool]] = {
    "iban": _is_iban,
    "iban_length": _has_iban_length,
    "international_phone": _is_international_phone,
    "ipv4": _is_ipv4,
    "ipv6": _is_ipv6,
    "payment_card": _is_payment_card,
    "phone_length": _has_phone_length,
    "vin": _is_vin,
}
