"""Vast programs are refused, and a program is never run as Python."""

import builtins

import pytest

from exactdice import LimitError, anydice, d, limits

DEEP = 'set "maximum function depth" to 10^9 '
LISTS = "function: f R:s { loop X over R { Y: X } result: 1 } "


@pytest.mark.parametrize(
    "program",
    [
        "output {1..10^12}",
        "output {{1, 2}:10^30}",
        "output 9^(9^9)",
        "output " + "9" * 5000,
        "X: 2 loop N over {1..99} { X: X * X } output 1",
        "X: 10^3999 output {X..X + 5000000}",
        "output d(10^9)",
        "output (10^9)d6",
        "output d1000^d1000",
        "output (d1000)d1000",
        "output 1@(10^100)d2",
        "output 500@1000d1000",
        "output {1, 500}@1000d100",
        "output [highest 500 of 1000d100]",
        'set "explode depth" to 10^9 output [explode d6]',
        DEEP + "function: f { result: 1 + [f] } output [f]",
        LISTS + "output [f 100d100]",
        "function: f R:s { result: R * 1@R } output [f 100d100]",
        "function: f A:n B:n C:n { result: 1 } output [f d1000 (d1000) (d1000)]",
        "output " + "(" * 50_000 + "1" + ")" * 50_000,
        "output " + "-" * 200 + "1",
        "if 1 {" * 101 + "}" * 101,
        "output 1 " * 50_000,
    ],
    ids=lambda program: program[-40:],
)
def test_what_is_vast_is_refused_at_once(program):
    with pytest.raises(LimitError):
        anydice(program)


@pytest.mark.parametrize(
    "program",
    [
        "loop A over {1..1000} { loop B over {1..1000} { } } output 1",
        "S: {1} loop N over {1..99} { S: {S, S} } output 1",
        "S: {1..1000} loop N over S { X: S + 1 } output 1",
        "D: d6 loop N over {1..1000} { D: D + d6 } output D",
        "D: d{1:99, 0} loop N over {1..99} { D: D * D } output D",
        "loop N over {1..9999} { output dN }",
        "D: d6 loop N over {1..99} { D: 1@2dD } output D",
        DEEP + "function: f D:d { result: [f D + D] } output [f d6]",
        'set "maximum function depth" to 60 function: N:n { result: [2*N] + [2*N+1] } output [1]',
    ],
)
def test_what_keeps_growing_is_refused(program):
    with limits(states=2000), pytest.raises(LimitError, match=r"(?s)limits\(states=.*line 1: "):
        anydice(program)


def test_the_limits_leave_room():
    nested = "(1 + " * 45 + "d2" + ")" * 45
    cases = "if 0 { } " + "else if 0 { } " * 300
    outputs = anydice(f"{cases} output {nested} output {'1 - d2 + ' * 500} 0 output #(10^3999)")
    assert [output.die.mean() for output in outputs] == [46.5, -250, 4000]


def test_a_program_is_never_compiled_as_python(monkeypatch):
    program = 'function: exec X:s { result: 1@X } output [exec 9d6] > 6 named "{exit()} [__X__]"'
    anydice(program)  # Imports and the grammar are loaded by now.
    for name in ("eval", "exec", "compile"):
        monkeypatch.setattr(builtins, name, None)
    outputs = anydice(program)
    monkeypatch.undo()
    assert outputs == [("{exit()} [__X__]", 0 * d(6), False)]


def test_a_die_fed_back_into_itself_keeps_its_long_chances_exactly():
    (output,) = anydice("""function: again N:n or D:d { if N = 1 { result: D } result: N }
        D: d6 loop I over {1..14} { D: [again D or D] } output D > 1""")
    assert output.die.prob(0) * 6**2**14 == 1
