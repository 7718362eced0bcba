"""Chains and games in Storm, exact or parametric. Building the states is timed; parsing is not."""

import sys
import tempfile
from collections import Counter
from fractions import Fraction
from pathlib import Path

import models
import stormpy

sys.set_int_max_str_digits(0)


def plain(bounded):
    result = getattr(bounded, "value", bounded)  # An exact number comes with its bounds.
    if isinstance(result, stormpy.Rational):
        return Fraction(str(result))
    (symbol,) = result.gather_variables()
    points = [stormpy.RationalFunctionCoefficient(str(x)) for x in models.POINTS]
    return [Fraction(str(result.evaluate({symbol: x}))) for x in points]


def _job(solver, variables, commands, question, kind="dtmc", rewards="true : 1;"):
    parametric = any("p :" in command for command in commands)
    lines = [kind, "const double p;" * parametric, "module game", variables, *commands]
    lines += ["endmodule", f"rewards {rewards} endrewards"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.pm")
        path.write_text("\n".join(lines))
        program = stormpy.parse_prism_program(str(path))
    (formula,) = stormpy.parse_properties(question, program)
    environment = stormpy.Environment()
    if solver == "elimination":
        method = stormpy.environments.EquationSolverType.ELIMINATION
        environment.solver().set_linear_equation_solver_type(method)

    def job():
        build = stormpy.build_model[stormpy.RationalFunction if parametric else stormpy.Rational]
        model = build(program, [formula])
        result = stormpy.model_checking(
            model, formula, only_initial_states=True, environment=environment
        )
        return result[model.initial_states[0]]

    return job


def risk(armies, solver):
    commands = []
    for a in (1, 2, 3):
        for b in (1, 2):
            moves = " + ".join(
                f"{ways}/{6 ** (a + b)} : (a'=a-{ours}) & (b'=b-{theirs})"
                for (ours, theirs), ways in models.risk_round(a, b).items()
            )
            commands.append(f"[] min(a,3)={a} & min(b,2)={b} -> {moves};")
    variables = f"a : [0..{armies}] init {armies}; b : [0..{armies}] init {armies};"
    return _job(solver, variables, commands, "P=? [F b=0]")


def board(squares, solver):
    jumps, commands = models.jumps(squares), []
    for at in set(range(squares)) - set(jumps):
        ends = Counter(at if to > squares else jumps.get(to, to) for to in range(at + 1, at + 7))
        moves = " + ".join(f"{ways}/6 : (s'={to})" for to, ways in ends.items())
        commands.append(f"[] s={at} -> {moves};")
    return _job(solver, f"s : [0..{squares}] init 0;", commands, f"R=? [F s={squares}]")


def ruin(goal, solver):
    command = f"[] s>0 & s<{goal} -> p : (s'=s+1) + (1-p) : (s'=s-1);"
    return _job(solver, f"s : [0..{goal}] init {goal // 2};", [command], f"P=? [F s={goal}]")


def tennis_set(solver):
    numbers, commands = {(0, 0, 0, 0): 0}, []
    states = list(numbers)
    for state in states:
        if 7 not in state[:2]:
            following = [models.tennis_point(state, won) for won in (True, False)]
            states += [new for new in following if new not in numbers]
            won, lost = (numbers.setdefault(new, len(numbers)) for new in following)
            commands.append(f"[] s={numbers[state]} -> p : (s'={won}) + (1-p) : (s'={lost});")
    question = f"P=? [F s={numbers[7, 0, 0, 0]}]"
    return _job(solver, f"s : [0..{len(numbers)}] init 0;", commands, question)


def solitaire_pig(goal, solver):
    rolls = " + ".join(f"1/6 : (t'=t+{face})" for face in range(2, 7))
    commands = [
        f"[roll] s+t<{goal} -> 1/6 : (t'=0) + {rolls};",
        f"[hold] t>0 & s+t<{goal} -> (s'=s+t) & (t'=0);",
        f"[hold] s<{goal} & s+t>={goal} -> (s'={goal}) & (t'=0);",
    ]
    variables = f"s : [0..{goal}] init 0; t : [0..{goal + 5}] init 0;"
    rewards = "[roll] true : 1/6; [hold] true : 1;"
    return _job(solver, variables, commands, f"Rmin=? [F s={goal}]", "mdp", rewards)


def shut_the_box(solver):
    rolls = " + ".join(f"{6 - abs(total - 7)}/36 : (r'={total})" for total in range(2, 13))
    shut = " & ".join(f"!t{n}" for n in range(9))
    commands = [f"[] r=0 & !({shut}) -> {rolls};"]
    for total in range(2, 13):
        for part in models.shuttable(511, total):
            tiles = [f"t{n}" for n in range(9) if part >> n & 1]
            after = " & ".join(f"({tile}'=false)" for tile in tiles)
            commands.append(f"[] r={total} & {' & '.join(tiles)} -> {after} & (r'=0);")
    variables = "r : [0..12] init 0; " + " ".join(f"t{n} : bool init true;" for n in range(9))
    return _job(solver, variables, commands, f"Pmax=? [F {shut}]", "mdp")


def herman(size=7):
    names = [f"x{i}" for i in range(size)]
    tokens = "+".join(f"({names[i]}={names[i - 1]} ? 1 : 0)" for i in range(size))
    modules = [
        f"[step] {own}={left} -> 1/2 : ({own}'=0) + 1/2 : ({own}'=1);"
        f"[step] {own}!={left} -> ({own}'={left});"
        for own, left in zip(names, [names[-1], *names], strict=False)
    ]
    rest = [f"endmodule module p{i} x{i} : [0..1]; {modules[i]}" for i in range(1, size)]
    return _job("", "x0 : [0..1];", [modules[0], *rest], f"R=? [F {tokens}=1]")


def nand(gates=20):
    variables = f"stage : [0..3]; gate : [0..{gates}]; part : [0..2]; x : [0..1]; y : [0..1];"
    variables += "".join(f"{name} : [0..{gates}];" for name in ("ones", "l", "r"))
    done, left = "(gate'=gate+1) & (part'=0) & (x'=0) & (y'=0)", f"({gates}-gate)"
    commands = [
        f"[] stage<3 & gate={gates} -> (stage'=stage+1) & (gate'=0) & (l'=ones) & (r'=ones)"
        " & (ones'=0);",
        f"[] stage=0 & gate<{gates} & part=0 -> 9/10 : (x'=1) & (part'=1) + 1/10 : (part'=1);",
        "[] stage=0 & part=1 -> 9/10 : (y'=1) & (part'=2) + 1/10 : (part'=2);",
        f"[] stage>0 & stage<3 & gate<{gates} & part=0 -> (x'=min(l,1)) & (l'=max(l-1,0))"
        " & (part'=1);",
        f"[] stage>0 & part=1 & gate<{gates} & r<={left} -> r/{left} : (y'=1) & (r'=max(r-1,0))"
        f" & (part'=2) + 1-r/{left} : (part'=2);",
        f"[] part=2 & gate<{gates} & ones<{gates} -> 49/50 : (ones'=ones+1-x*y) & {done}"
        f" + 1/50 : (ones'=ones+x*y) & {done};",
    ]
    return _job("", variables, commands, f"P=? [F stage=3 & 10*l<{gates}]")
