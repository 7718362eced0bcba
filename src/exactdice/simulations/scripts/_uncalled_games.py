"""The games of a file that only defines functions."""

import ast

from exactdice.simulations.lowering import names_in
from exactdice.simulations.runtime import Function
from exactdice.simulations.scripts._effects import Effects, Surroundings


def uncalled_games(script: Function) -> dict[str, list[str]]:
    """Each function that draws and that no other calls, with the parameters that it needs."""
    module, names = script.program.definition.node, Surroundings({}, script.program.namespace)
    assert isinstance(module, ast.Module)
    found = {}
    for node in module.body:
        if isinstance(node, ast.FunctionDef) and Effects(node, names).draws:
            others = (
                x
                for x in module.body
                if x is not node and isinstance(x, (ast.FunctionDef, ast.ClassDef))
            )
            if node.name not in names_in(others):
                given = [*node.args.posonlyargs, *node.args.args]
                found[node.name] = [x.arg for x in given[: len(given) - len(node.args.defaults)]]
    return found
