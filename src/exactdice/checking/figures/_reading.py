"""Printed text to the figures that it could mean."""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import islice, product

from exactdice.arithmetic import brief, int_text
from exactdice.checking.figures._figures import Figure, Form, Span
from exactdice.checking.figures._hedges import split_hedge
from exactdice.checking.figures._numerals import Numeral, read_numeral, read_repeating
from exactdice.checking.figures._printed_powers import read_powers
from exactdice.checking.figures._spelling import plain_spelling
from exactdice.errors import FigureError, InputError

_UNIT = re.compile(r"(%|per ?cent|pct)$|(‰|per ?mille)$")
_CHANCE = re.compile(r" (?:chances? |times? )?(?:in|out of|of)(?: every)? ")
_ODDS = re.compile(r" to |[:/]|(?<=[0-9 ])-")
_SIDE = re.compile(
    r" ?\b(?:odds )?(against|on|for|in favou?r)$|^odds (against|on|for|in favou?r):? "
)
_RANGE = re.compile(r"\[ ?(.+?)(?:, |; ?|,(?!.*[,;]))(.+)\]|(?:between|from) (.+) (?:and|to) (.+)")
_FILLER = re.compile(
    r"^(?:p? ?= ?|exactly |only |just (?=[0-9])|an? |odds of )+"
    r"| (?:chance|probability|of the time)$"
)
_NEXT_FORM = re.compile(
    r"(?<![<>~])=|,? (?:or|i\.e\.|that is|which is),? |, (?=[a-z])|(?<!^)(?=[~<>])|([(\[])"
    r"|(?<=%)[,;] |[,;:] (?=\S+ ?%)"
)
_MOST_FORMS, _MOST_CUTS = 5, 12
_SHORTENED = re.compile(r"[-0-9/() ]+\.\.\.[0-9/(). ]+ \([0-9,]+ digits?(?: over [0-9,]+)?\)")


def decimal_mark(decimal: object) -> str | None:
    """A user's `decimal=`, if it is one of the three that there are."""
    if decimal is not None and not isinstance(decimal, str):
        raise TypeError(f'decimal must be "." or ",", not {brief(decimal)}')
    if decimal not in (None, ".", ","):
        raise InputError(f'decimal must be "." or ",", not {brief(decimal)}')
    return decimal


def readings(text: str, marks: str, *, percent: bool = False) -> list[tuple[str, Figure]]:
    """What `text` could mean under each decimal mark in `marks`, the likeliest first.

    With `percent`, a bare decimal is a percentage. Text that has no reading is a `FigureError`.
    """
    plain = plain_spelling(text)
    spellings = [plain]
    if "^" not in text and "**" not in text and re.fullmatch(r"[0-9]+\^[0-9]+", plain):
        spellings.append(plain.partition("^")[0])  # 12² is a power, or has a footnote mark.
    found: dict[Figure, str] = {}
    for spelling, mark in product(spellings, marks):
        for figure in _figures(spelling, mark, percent):
            found.setdefault(figure, mark)
    if not found:
        raise _unreadable(brief(text), plain, marks)
    return [(mark, figure) for figure, mark in found.items()]


def likely_marks(texts: Iterable[str], decimal: str | None) -> str:
    """The decimal marks to try on a file's figures: first the one that most of them need."""
    if decimal is not None:
        return decimal
    votes = 0
    for text in texts:
        if "," in text or "." in text:
            votes += is_figure(text, ",") - is_figure(text, ".")
    return ",." if votes > 0 else ".,"


def is_figure(text: str, marks: str = ".,") -> bool:
    """Whether the text is a figure, in one form or in several."""
    try:
        return bool(forms(text, marks))
    except FigureError:
        return False


def forms(text: str, marks: str) -> list[str]:
    """The forms of a figure such as `6/36 (16.67%)`, in plain spelling. Empty if it is none."""
    return _forms(plain_spelling(text), marks, _MOST_FORMS)


def is_shortened(form: str) -> bool:
    """Whether a form is a long fraction as `cite` shortens it: its ends, and its length."""
    return bool(_SHORTENED.fullmatch(form))


def _forms(text: str, marks: str, most: int) -> list[str]:
    text = text.strip("*_` ")
    if is_shortened(text) or any(any(_figures(text, mark, False)) for mark in marks):
        return [text]
    for cut in islice(_NEXT_FORM.finditer(text), _MOST_CUTS * (most > 1)):
        first, rest = text[: cut.start()].rstrip(", "), text[cut.end() :]
        if cut[1]:
            # Digits in brackets with no space before them are a period or an uncertainty.
            if not rest.endswith((")", "]")) or re.fullmatch(r".*\S\([0-9]+\)", text):
                continue
            rest = rest[:-1].removeprefix("or ")
        if (head := _forms(first, marks, 1)) and (tail := _forms(rest, marks, most - 1)):
            return head + tail
    return []


def _unreadable(quoted: str, plain: str, marks: str) -> FigureError:
    """The error for text that has no reading, with the likeliest cause."""
    if is_shortened(plain):
        cause = f"{quoted} is a shortened fraction, and the exact value is no fraction"
        return FigureError(cause, remedy="check its decimal instead")
    if len(marks) == 1 and is_figure(plain):
        cause = f'{quoted} is not a figure with the decimal mark "{marks}"'
        return FigureError(cause, remedy="give the other mark as decimal=", option="decimal")
    if re.search(r"/[ (]*0+\)?$|\bin 0+$", plain):
        return FigureError(f"{quoted} divides by zero", remedy="correct the figure")
    if "-" not in plain and is_figure(plain + " against"):
        cause = f"{quoted} gives odds but names no side"
        return FigureError(cause, remedy='add "against" or "in favour"')
    return FigureError(
        f"{quoted} is not a figure that can be read",
        remedy="write it like 16.06, 12.5%, 1/8, 1 in 8 or 7:1 against, and pass a formula as a "
        "SymPy expression",
    )


def _figures(text: str, mark: str, percent: bool) -> Iterator[Figure]:
    """Every reading of one form, in plain spelling."""
    hedge, text = split_hedge(_FILLER.sub("", text))
    text, inverse = _FILLER.sub("", text), False
    if ends := _RANGE.fullmatch(text):
        figures = iter(()) if hedge.relation else _range(ends, mark, percent)
    elif side := _SIDE.search(text):
        inverse = (side[1] or side[2]) == "against"
        parts = _ODDS.split(text[: side.start()] + text[side.end() :])
        words = " against" if inverse else " in favour"
        figures = _ratio(parts, mark, hedge.is_rough, " to ", words)
    elif len(parts := _CHANCE.split(text)) > 1:
        if not any(hedge):  # As in "1 in nearly 7".
            (hedge, parts[1]), inverse = split_hedge(parts[1]), True
        figures = _ratio(parts, mark, hedge.is_rough, " in ")
    else:
        figures = _number(text, mark, hedge.is_rough, percent)
    return (hedge.applied(figure, inverse=inverse) for figure in figures)


def _range(ends: re.Match[str], mark: str, percent: bool) -> Iterator[Figure]:
    """`[x, y]` or "between x and y": a bound on both sides."""
    first, last = (end.strip() for end in ends.groups() if end)
    for high in _number(last, mark, False, percent):
        shares_unit = high.is_percent and bool(ends[3])  # As in "between 16 and 17%".
        for low in _number(first, mark, False, percent or shares_unit):
            # In "between 5 and 6 million" the 5 may be millions too.
            is_clear = not (high.numeral and high.numeral.word) or first[-1].isalpha()
            if is_clear and low.value <= high.value:
                yield high._replace(side=Span(low.value, high.value), is_bound=True)


def _number(text: str, mark: str, hedged: bool, percent: bool) -> Iterator[Figure]:
    """A signed decimal, fraction or power, perhaps of hundredths or thousandths."""
    form = Form()
    if unit := _UNIT.search(text):
        text = text[: unit.start()].rstrip()
        form = Form(d=100, after="%") if unit[1] else Form(d=1000, after="‰")
    sign = -1 if text.startswith("-") else 1
    unsigned = re.sub("^[+-] ?", "", text)
    if numeral := read_numeral(unsigned, mark):
        form = Form(d=100) if percent and not unit else form
        if hedged and numeral == Numeral(1, 0) and form.d == 1:  # It says what "about 100%" does.
            numeral = numeral._replace(floats=True)
        yield from _rounded(numeral._replace(units=sign * numeral.units), form, hedged)
    elif (value := read_repeating(unsigned, mark)) is not None:
        yield Figure(sign * value / (100 if percent and not unit else form.d))
    elif hedged and re.fullmatch(rf"[0-9]+/[0-9]+[{mark}][0-9]+", text) and not unit:
        yield from _ratio(text.split("/"), mark, hedged, "/")
    else:
        found = [(sign * value, terms) for value, terms in _fractions(unsigned, mark)]
        if not found and (value := read_powers(text, mark)) is not None:
            found = [(value, None)]
        for value, terms in found:
            if hedged and value:
                yield _rough_fraction(value, terms, form)
            else:
                yield Figure(value / form.d, terms=None if unit else terms)


def _rough_fraction(value: Fraction, terms: tuple[int, int] | None, unit: Form) -> Figure:
    """A hedged fraction, which is a ratio: "about 1/6" is "about 1 in 6"."""
    top, bottom = terms or abs(value).as_integer_ratio()
    start, scale = "about " + "-" * (value < 0), Fraction(-1 if value < 0 else 1, unit.d)
    if top == 1:
        numeral, form = Numeral(bottom, 0), Form(0, scale, 1, 0, f"{start}1/", unit.after, True)
    else:
        after = f"/{int_text(bottom)}" * (bottom > 1) + unit.after
        numeral, form = Numeral(top, 0), Form(scale, 0, 0, bottom, start, after, True)
    # The zero of 10/3 holds no place if the text was 3 1/3.
    return Figure(value / unit.d, numeral.hedged() if terms and top < bottom else numeral, form)


def _rounded(numeral: Numeral, form: Form, hedged: bool) -> Iterator[Figure]:
    """The figure whose rounded part is `numeral`, if its value is finite."""
    counts = form.is_ratio and not (form.before or numeral.places)
    if hedged and (counts or numeral.hedged() != numeral):  # A correction needs the hedge too.
        form = form._replace(before="about " + form.before)
    if (value := form.value(numeral.value)) is not None:
        yield Figure(value, numeral.hedged() if hedged else numeral, form)


def _fractions(text: str, mark: str) -> Iterator[tuple[Fraction, tuple[int, int] | None]]:
    """`1 234/567` is a mixed number or a grouped numerator, so there can be two readings."""
    if text.startswith("(") and text.endswith(")") and text.count("(") == 1:
        text = text[1:-1]
    above, _, below = (part.strip() for part in text.partition("/"))
    bottom = _term(below, mark)
    if not bottom:
        return
    found: list[tuple[Fraction, tuple[int, int] | None]] = []
    if (top := _term(above, mark)) is not None:
        whole_terms = top.denominator == bottom.denominator == 1
        found.append(
            (top / bottom, (abs(top.numerator), bottom.numerator) if whole_terms else None)
        )
    cut = above.find("(") if "(" in above else above.rfind(" ")
    whole, part = read_numeral(above[: max(cut, 0)], mark), _term(above[cut:].strip(), mark)
    if whole and whole.is_integer and part and 0 < part < bottom and part.denominator == 1:
        grouped = " " in below or above[cut:].startswith(" 0")
        found.insert(len(found) if grouped else 0, (whole.value + part / bottom, None))
    yield from found


def _term(text: str, mark: str) -> Fraction | None:
    """The top or the bottom of a fraction."""
    sign = 1
    if text.startswith("(") and text.endswith(")"):
        text = text[1:-1].strip()
        sign, text = (-1, text[1:]) if text.startswith("-") else (1, text)
    elif re.search("[x*·] ?10", text):  # 1/2 x 10^3 divides by 2, or by 2,000.
        return None
    numeral = read_numeral(text, mark)
    return None if numeral is None or numeral.word else sign * numeral.value


def _rounded_side(first: Numeral, second: Numeral, hedged: bool) -> int | None:
    """Which of a ratio's numerals is the rounded one: none, in a fraction such as 3 in 16."""
    if bool(first.places) != bool(second.places):
        return 0 if first.places else 1
    if first.value == 1:
        return 1
    return 0 if hedged or first.places or second.hedged().units == 1 else None


def _ratio(parts: list[str], mark: str, hedged: bool, link: str, end: str = "") -> Iterator[Figure]:
    """The chance x/y for "x in y", x/(x + y) for "x to y in favour", y/(x + y) for "against"."""
    x, y = (read_numeral(part.strip(), mark) for part in (parts if len(parts) == 2 else ["", ""]))
    if x and not (y or end) and len(parts) == 2 and (every := read_powers(parts[1], mark)):
        yield Figure(x.value / every)
    if not (x and y and (y.units or (end and x.units))):
        return
    # The chance is (a*x + b*y) / (c*x + y). Fixing either numeral leaves a `Form` of the other.
    a, b, c = {"": (1, 0, 0), " in favour": (1, 0, 1), " against": (0, 1, 1)}[end]
    side = _rounded_side(x, y, hedged)
    if side == 0 and y.units:
        form = Form(a, b * y.value, c, y.value, "", link + parts[1].strip() + end, True)
        yield from _rounded(x, form, hedged)
    elif side == 1 and x.units:
        form = Form(b, a * x.value, 1, c * x.value, parts[0].strip() + link, end, True)
        yield from _rounded(y, form, hedged)
    else:
        yield Figure((a * x.value + b * y.value) / (c * x.value + y.value), is_tally=True)
