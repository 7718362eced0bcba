"""Seeded fuzzing. For a longer run, set EXACTDICE_FUZZ to a multiple of the usual length."""

import os
import re
from collections import Counter
from random import Random

import pytest
from anydice_oracle import Oracle, Rejected, TooLarge, program_text, random_program

from exactdice import InputError, LimitError, NotationError, anydice, limits
from exactdice.anydice_language.calls import _function_calls, _outcome_expansion

LENGTH = int(os.environ.get("EXACTDICE_FUZZ", "1"))
PIECES = [
    *'{}[]():,d@#!-^/=<\\"?ns',
    *("..", "if", "else", "loop", "over", "result:", "output"),
    *("named", "function:", "set", "to", '"explode depth"', "X", "d{}", "{}", "0", "9" * 30),
    *("\r", "\x00", "é", "__import__", "[explode d2]", "'", "legacy", "1.5"),
]


def chances(output):
    return {} if output.die is None else dict(output.die.items())


@pytest.mark.parametrize("lazily", [False, True])
def test_random_programs_agree_with_brute_force(lazily, monkeypatch):
    if lazily:  # Small programs then take the paths that are meant for large ones.
        monkeypatch.setattr(_outcome_expansion, "_FEW_ROLLS", 1)
        monkeypatch.setattr(_function_calls, "_MOST_FRAMES", 0)
    seen = Counter()
    for seed in range(lazily, 70 * LENGTH, 2):
        statements = random_program(Random(seed))
        text, oracle, deeper = program_text(statements), Oracle(), Oracle(deeper=2)
        try:
            oracle.run(statements, {})
        except TooLarge:
            continue
        except Rejected:
            with pytest.raises(NotationError, match=r"line \d+: .*\n +\^$"):
                anydice(text)
            continue
        outputs = anydice(text)
        assert [chances(output) for output in outputs] == oracle.outputs, text
        seen["compared"] += 1
        if not oracle.was_cut:
            assert not any(output.truncated for output in outputs), text
            continue
        try:
            deeper.run(statements, {})
        except (TooLarge, Rejected):
            continue
        for output, further in zip(outputs, deeper.outputs, strict=False):
            assert output.truncated or chances(output) == further, text
    assert seen["compared"] > 15


def test_damaged_programs_give_results_or_our_own_errors():
    seen = Counter()
    for seed in range(90 * LENGTH):
        rng = Random(seed)
        tokens = re.findall(r'"[^"]*"|\w+|\.\.|[<>!]=|\S', program_text(random_program(rng)))
        for _ in range(rng.randint(1, 2)):
            place = rng.randrange(len(tokens))
            tokens[place : place + rng.randint(0, 1)] = rng.choices(PIECES, k=rng.randint(0, 1))
        if seed % 2:  # Damage that keeps the syntax reaches the evaluator.
            tokens = re.findall(r'"[^"]*"|\w+|\.\.|[<>!]=|\S', program_text(random_program(rng)))
            for place in rng.sample([i for i, token in enumerate(tokens) if token.isdigit()], 3):
                tokens[place] = rng.choice(["d{}", "{}", "9" * 30, "2 ^ d9", "[explode d2]", "-7"])
        try:
            with limits(states=2000):
                seen["ran"] += bool(anydice(" ".join(tokens), cut=seed % 4 < 2))
        except (NotationError, InputError) as error:
            assert re.search(r"line \d+: .*\n +\^$", str(error)), tokens
            seen["rejected"] += 1
        except LimitError:
            seen["refused"] += 1
    assert min(seen["ran"], seen["rejected"]) > 10
