"""Check digits: python-stdnum's, and the few that it lacks. All take a number without separators, in upper case."""

from collections.abc import Callable, Iterable
from importlib import import_module
from itertools import cycle
from typing import TypeAlias

Check: TypeAlias = Callable[[str], object]

_DOUBLED = str.maketrans("0123456789", "0246813579")


def passes(scheme: str, number: str, **options: bool) -> bool:
    return bool(import_module(f"stdnum.{scheme}").is_valid(number, **options))


def stdnum(*schemes: str) -> Check:
    """Any of these schemes, each imported when it is first needed."""
    return lambda number: any(passes(scheme, number) for scheme in schemes)


def luhn(digits: str) -> bool:
    codes = (digits[::-2] + digits[-2::-2].translate(_DOUBLED)).encode()
    return (sum(codes) - ord("0") * len(codes)) % 10 == 0


def us_ssn(digits: str) -> bool:
    """It has no check digit, only ranges that are never issued."""
    return "001" <= digits[:3] < "900" and digits[:3] != "666" and digits[3:5] != "00" and digits[5:] != "0000"


def hungarian_account(digits: str) -> bool:
    blocks = digits[:8], digits[8:]
    return digits[0] != "0" and all(_weighted(block, cycle((9, 7, 3, 1))) % 10 == 0 for block in blocks)


def hungarian_tax_number(digits: str) -> bool:
    return digits[8] in "12345" and passes("hu.anum", digits[:8])


def hungarian_personal_tax_id(digits: str) -> bool:
    return digits[0] == "8" and _weighted(digits, range(1, 10)) % 11 == int(digits[9])


def hungarian_taj(digits: str) -> bool:
    return _weighted(digits[:8], cycle((3, 7))) % 10 == int(digits[8])


def german_pension_number(number: str) -> bool:
    digits = f"{number[:8]}{ord(number[8]) - 64:02}{number[9:11]}"
    products = (int(digit) * weight for digit, weight in zip(digits, (2, 1, 2, 5, 7, 1, 2, 1, 2, 1, 2, 1), strict=True))
    return sum(product // 10 + product % 10 for product in products) % 10 == int(number[11])


def finnish_hetu(number: str) -> bool:
    """Its dash names the century, so it goes back in."""
    return passes("fi.hetu", number if len(number) == 11 else f"{number[:6]}-{number[6:]}")


def _weighted(digits: str, weights: Iterable[int]) -> int:
    return sum(int(digit) * weight for digit, weight in zip(digits, weights, strict=False))
