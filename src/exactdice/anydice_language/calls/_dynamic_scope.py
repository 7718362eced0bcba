"""Which variables a function takes from outside.

Scope is dynamic: a function sees its callers' variables, and what it assigns is its own. Its
result depends only on its arguments and on the variables that it may read before assigning them.
"""

from collections.abc import Mapping

from exactdice.anydice_language.values import Work


class Uses:
    """What a piece of code does with names. It is filled in as the code is read, in order."""

    def __init__(self, assigned: frozenset[str] = frozenset()) -> None:
        self.assigned = assigned
        """The variables that are sure to have been assigned by this point."""
        self.reads: set[str] = set()
        """The variables that may be read before they are assigned."""
        self.writes: set[str] = set()
        self.merges = False
        """Whether some variables are sorted together, as in [sort {A, B}]."""
        self.calls: dict[str, frozenset[str]] = {}
        """Each function that is called, with the variables that are assigned at all its calls."""

    def write(self, work: Work, name: str) -> None:
        self.writes.add(name)
        if name not in self.assigned:
            work.spend(len(self.assigned))
            self.assigned |= {name}

    def call(self, work: Work, signature: str) -> None:
        work.spend(len(self.assigned))
        self.calls[signature] = self.calls.get(signature, self.assigned) & self.assigned


def outer_names(work: Work, uses: Uses, functions: Mapping[str, Uses]) -> tuple[str, ...]:
    """The variables that some code, or any function that it calls, may take from outside.

    They are the least solution of outer(f) = reads(f) ∪ ⋃ (outer(g) − assigned where f calls g).
    """
    reached, outer = [uses], {uses: set(uses.reads)}
    for caller in reached:
        for callee in filter(None, map(functions.get, caller.calls)):
            if callee not in outer:
                reached.append(callee)
                outer[callee] = set(callee.reads)
    changed = True
    while changed:
        changed = False
        for caller in reversed(reached):
            for signature, assigned in caller.calls.items():
                taken = outer[functions[signature]] if signature in functions else set()
                work.spend(10 + len(taken))
                if new := taken - assigned - outer[caller]:
                    outer[caller] |= new
                    changed = True
    return tuple(outer[uses])
