"""What is taken out of people's words before they stand in a brief."""

import re

from hubbub.text.clean import HANDLE, LINK

_EMAIL = re.compile(r"(?<![\w.+-])\w[\w.+-]{0,63}@[\w-]+(?:\.[\w-]+)*\.[^\W\d]{2,}")
# Digits with the separators of phone numbers. A decimal or a comma-grouped amount has others.
_DIGITS = re.compile(r"(?<![\w/$€£₹])(?<!\d[.,])\+?\(?\d(?:[ .\-–]{0,3}\(?\d\)?){6,}(?![\d%]|,\d)")
_NOT_A_PHONE = re.compile(
    r"""(?:(?:19|20)\d\d[ \-–]*)+            # years
    | (?:19|20)\d\d[-.]\d\d?[-.]\d\d?(?:\ \d\d?)? | \d\d?[-.]\d\d?[-.](?:19|20)?\d\d(?:\ \d\d?)?
    | \d{1,3}(?:[ .]\d{3})*[ .]000 | [1-9]\d{0,3}0{5,}   # round amounts
    | \d\d?-\d\d?(?:\ +\d\d?-\d\d?)+         # scores
    | \d+00\ ?[-–]\ ?\d+00 | \d+\.\d+(?:\ ?[-–]\ ?\d+\.\d+)?""",
    re.VERBOSE,
)


def _mask_phone(found: re.Match[str]) -> str:
    number = found[0]
    digits = sum(map(str.isdigit, number))
    is_phone = digits >= 8 or re.fullmatch(r"\d{3}[-. ]\d{4}", number)
    return "[phone]" if is_phone and not _NOT_A_PHONE.fullmatch(number) else number


def mask(text: str, *, anonymize: bool = False) -> str:
    """Hide e-mail addresses and phone numbers; with `anonymize`, handles and links too."""
    if "@" in text:
        text = _EMAIL.sub("[e-mail]", text)
    if anonymize:
        text = HANDLE.sub("[name]", LINK.sub("[link]", text))
    return _DIGITS.sub(_mask_phone, text)


def without_addresses(text: str) -> str:
    """For finding terms, among which the parts of an e-mail address must not turn up."""
    return _EMAIL.sub("", text) if "@" in text else text
