"""Numbers with a unit, and money as spreadsheets show it: with a currency, and in parentheses if negative."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_CURRENCIES = [*"$€£¥￥₹₽₩₪₺₴", "Kč", "zł", "kr", "Ft", "CHF", "CZK", "EUR", "GBP", "PLN", "USD"]
_CURRENCY = re.compile(rf"([A-Z]{{1,2}}\$|kr\.|{'|'.join(map(re.escape, _CURRENCIES))})")
_PARENTHESISED = re.compile(r"\(\s*((?!0\d)[\d.,][^()]*)\)")  # (000) is a unit: thousands
_TRAILING_MINUS = re.compile(r"\d[\d., ]*[.,]\d+-")  # but 2- may be a grade, and 100,- is a round price
_NUMBERING = re.compile(r"\(\d+\)")  # a column of nothing else names rows or classes
_NEGATIVE = re.compile(r"[-−–][\d.,]")
_WITH_UNIT = re.compile(r"[-−]?(?:\d*[.,]\d+ ?|\d+ )([^\W\d_]{1,4}[²³]?|°[CF]?)")  # but 1st and 2b are names
_DIGIT = re.compile(r"\d")


class Amount(NamedTuple):
    number: str  #: the cell without its currency, and with a minus for its parentheses; it may be no number at all
    currency: str = ""
    in_parentheses: bool = False


def amount_in(cell: str) -> Amount:
    number, currency = cell.strip(), ""
    parts = _CURRENCY.split(number)
    if len(parts) == 3 and not (_DIGIT.search(parts[0]) and _DIGIT.search(parts[2])):
        number, currency = parts[0].strip() + parts[2].strip(), parts[1]
    if currency and number == "-":  # zero, in Excel's accounting format
        return Amount("0", currency)
    if _TRAILING_MINUS.fullmatch(number):
        return Amount(f"-{number[:-1]}", currency)
    inside = _PARENTHESISED.fullmatch(number)
    if inside:
        return Amount(f"-{inside[1]}", currency, in_parentheses=True)
    return Amount(number, currency)


def has_currency(text: str) -> bool:
    # One letter is looked for far more quickly than several.
    return any(currency[0] in text and currency in text for currency in _CURRENCIES)


class Screened(NamedTuple):
    cells: Sequence[str]  #: with the doubtful amounts left blank
    remark: str = ""  #: on how they were read
    fault: str = ""  #: why they cannot be used


def screen_amounts(column: Sequence[str], text: str) -> Screened:
    """`text` is all the cells in one, which is quick to search."""
    unit = next((_WITH_UNIT.fullmatch(cell.strip()) for cell in column if _DIGIT.search(cell)), None)
    if unit and not has_currency(text):
        return _without_unit(column, unit[1])
    if "(" not in text and "%" not in text and not has_currency(text):
        return Screened(column)
    amounts = {cell: amount_in(cell) for cell in set(column) if _DIGIT.search(cell)}
    currencies = sorted({amount.currency for amount in amounts.values()} - {""})
    if len(currencies) > 1:
        return Screened(column, fault=f"amounts in different currencies ({', '.join(currencies)}) cannot be compared")
    if len({"%" in cell for cell, amount in amounts.items() if amount.number != "0"}) > 1:
        return Screened(column, fault="only some numbers have a % sign, so 0.5 could mean 50 % or 0.5 %")
    return _with_parentheses(column, amounts)


def _without_unit(column: Sequence[str], unit: str) -> Screened:
    numbers = [cell.strip().removesuffix(unit).strip() for cell in column]
    return Screened(
        numbers, fault="the numbers have different units" if any(map(_WITH_UNIT.fullmatch, numbers)) else ""
    )


def _with_parentheses(column: Sequence[str], amounts: dict[str, Amount]) -> Screened:
    parenthesised = {cell for cell, amount in amounts.items() if amount.in_parentheses}
    if not parenthesised:
        return Screened(column)
    if all(_NUMBERING.fullmatch(cell.strip()) for cell in amounts):
        remark = f"“{min(parenthesised).strip()}” was read as a name, not as a negative number"
        return Screened([""] * len(column), remark)
    if any(_NEGATIVE.match(amounts[cell].number) for cell in amounts.keys() - parenthesised):
        remark = "other numbers have a minus sign, so those in parentheses were not read"
        return Screened(["" if cell in parenthesised else cell for cell in column], remark)
    return Screened(column, "numbers in parentheses were read as negative")
