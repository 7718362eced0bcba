"""A script that holds the moves and the values, and proves the answer from them."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping

from exactdice.arithmetic import Exact, brief, is_formula, tidy
from exactdice.errors import InputError
from exactdice.limits import require_memory
from exactdice.models import Model
from exactdice.working import _scripts
from exactdice.working._equations import MAXIMIZE, SIMULTANEOUS, Edge, Equations, Move, worth
from exactdice.working._literals import Literals, keys, least_characters, listed, require_readable
from exactdice.working._names import in_order, labels_of, times_of

_EDGE_CHARACTERS, _EDGE_BYTES = len("(1, 0), "), 600
_MOVE = "A move lists (chance, next state), with the mean reward after them if there is one."


def certificate(system: Equations, *, full: bool) -> str:
    model = system.model
    if endless := [n for n in system.trapped if getattr(system.known.get(n), "is_infinite", False)]:
        raise InputError(
            "a certificate works in fractions, and endless play from the state "
            f"{brief(model.label(min(endless)))} has an infinite worth",
            remedy="take away the moves that lead there, or certify game.chain().rewards(), which "
            "takes the best moves on trust",
        )
    size = f"{len(model.states) - 1:,} states and {len(model.targets) - 1:,} transitions"

    def require_room(characters: int) -> None:
        if not full:
            require_readable(characters, size)
        require_memory(8 * characters + _EDGE_BYTES * len(model.targets), "this certificate")

    least = _EDGE_CHARACTERS * len(model.targets)
    require_room(least)
    values = system.values([0, *system.unknown, *system.known])
    require_room(least + least_characters(values.values()))
    script = _CertificateWriter(system, values).script()
    require_room(len(script))
    return script


class _CertificateWriter:
    def __init__(self, system: Equations, values: Mapping[int, Exact]) -> None:
        self._system, self._values, self._literals = system, values, Literals()
        whole, self._model = system.given or system, system.model
        labels = labels_of(self._model, range(1, len(self._model.states)))
        self._nodes = in_order(labels)
        self._times = times_of(self._model, whole.unknown, whole.known)
        if self._times:
            labels = {node: (label, self._times[node]) for node, label in labels.items()}
        self._keys = keys(labels)
        self._moves = {node: system.moves(node) for node in (0, *self._nodes)}

    def script(self) -> str:
        system, literals = self._system, self._literals
        data, checks = self._game() if system.strategies else self._chain()
        data.append(f"ANSWER = {literals.number(self._values[0])}")
        meaning = "value of the game" if system.strategies else system.meaning
        meaning += " of the ending" * (system.wanted is not None)
        meaning += ", given the ending," * bool(system.given)
        positive, shown, proviso = "chance > 0", "ANSWER", ""
        if literals.symbols:
            positive = "isinstance(chance, Formula) and chance != 0 or chance > 0"
            proviso = " Wherever the chances are positive, the"
        if literals.long and not is_formula(self._values[0]):
            shown = "digits(ANSWER)"
        parts = [
            _scripts.OPENING.format(f"the {meaning}".rstrip(","), "moves", "them"),
            *[_scripts.FORMULA, literals.definitions()] * bool(literals.symbols),
            "\n\n".join(data),
            _scripts.CHECK,
            *[_scripts.DIGITS] * bool(literals.long or literals.symbols),
            _scripts.WORTH.format(positive=positive),
            f'{checks}\nprint("Every check holds.{proviso or " The"} {meaning} is", {shown})',
        ]
        return "\n\n\n".join(parts) + "\n"

    def _chain(self) -> tuple[list[str], str]:
        system, given = self._system, self._system.given
        going = [node for node in self._nodes if self._moves[node]]
        final = [node for node in self._nodes if not self._moves[node]]
        moves = (self._move(f"{self._keys[n]}: ", self._moves[n][0].edges, 4) for n in going)
        notes = [_MOVE]
        notes += ["Each step earns 1."] * (system.counts == "steps")
        notes += ["A state is paired with the number of steps before it."] * bool(self._times)
        notes += ["A reward is left out where the ending cannot follow."] * bool(
            given and system.counts
        )
        data = [_noted(notes, self._move("START = ", self._moves[0][0].edges, 0))]
        data.append(listed("MOVES = {", moves, "}"))
        if given:
            chances = given.values(self._nodes)
            endings = self._table("ENDINGS", final, chances)
            data.append(_noted(["The final states, with 1 for those that are given."], endings))
            claim = "The claim: the chance of such an ending from each other state."
            data.append(_noted([claim], self._table("CHANCES", going, chances)))
        values = self._values
        data += self._claims([n for n in final if n in values], [n for n in going if n in values])
        trapped, why = "", "Play ends, so the equations have no solution but `values`."
        if (given or system).trapped:  # Such a chain is asked only for the chance of an ending.
            trapped = " or value[state] == 0"
            why = "It is 0 where play cannot end, which leaves one solution."
        verify = _scripts.CHAIN.format(trapped=trapped, why=why)
        return data, f"{verify}\n\n\n{_scripts.CONDITIONED if given else _scripts.PLAIN}"

    def _claims(self, final: Iterable[int], others: Iterable[int]) -> list[str]:
        values = self._values
        return [
            _noted(["The value of each final state."], self._table("FINAL", final, values)),
            _noted(
                ["The claim: the value of each other state."], self._table("VALUES", others, values)
            ),
        ]

    def _game(self) -> tuple[list[str], str]:
        players, number = self._model.players, self._literals.number
        going = [node for node in self._nodes if self._moves[node]]
        rolls, choices, hidden, worths, strategies = [], [], [], [], []
        for node in going:
            key, moves = self._keys[node], self._moves[node]
            if not players[node]:
                rolls.append(self._move(f"{key}: ", moves[0].edges, 4))
                continue
            if players[node] == SIMULTANEOUS:
                names, mixtures = self._simultaneous(node)
                strategies.append(listed(f"{key}: (", mixtures, ")", 4))
            else:
                names = keys({move.name: move.name for move in moves})
            lines = [self._move(f"{names[name]}: ", edges, 8) for name, edges in moves]
            if players[node] == SIMULTANEOUS:
                hidden.append(listed(f"{key}: {{", lines, "}", 4))
            else:
                best = "max" if players[node] == MAXIMIZE else "min"
                choices.append(listed(f"{key}: ({best}, {{", lines, "})", 4))
            each = (f"{names[move.name]}: {number(self._worth(move))}" for move in moves)
            worths.append(listed(f"{key}: {{", each, "}", 4))
        data = [
            _noted([_MOVE], self._move("START = ", self._moves[0][0].edges, 0)),
            _noted(["The states in which nobody chooses."], listed("ROLLS = {", rolls, "}")),
            _noted(
                ["The others: who chooses, and the moves."], listed("CHOICES = {", choices, "}")
            ),
        ]
        if hidden:
            note = "Those in which both choose at once, by the maximizer's move and the other's."
            data.append(_noted([note], listed("SIMULTANEOUS = {", hidden, "}")))
        data += self._claims((node for node in self._nodes if not self._moves[node]), going)
        data.append(
            _noted(["The claim: the worth of each move."], listed("WORTHS = {", worths, "}"))
        )
        if hidden:
            note = "The claim: each player's best mixture of moves."
            data.append(_noted([note], listed("STRATEGIES = {", strategies, "}")))
        always_ends = _always_ends(self._model)
        if self._literals.symbols and (worths or not always_ends):
            raise InputError(
                "a certificate cannot tell which of two formulas is the better move",
                remedy="give the symbols values, or certify game.chain().rewards(), which takes "
                "the best moves on trust",
            )
        checks = [_scripts.GAME, *[_scripts.SIMULTANEOUS] * bool(hidden)]
        checks += [_scripts.ALWAYS_ENDS if always_ends else _scripts.MAY_STALL]
        return data, "\n".join([*checks, _scripts.GAME_ANSWER])

    def _worth(self, move: Move) -> Exact:
        return worth(move, self._values)

    def _simultaneous(self, node: int) -> tuple[dict[Hashable, str], list[str]]:
        """The literal for each pair of moves, and the two players' strategies."""
        assert self._system.strategies
        pairs = [move.pair() for move in self._moves[node]]
        ours, theirs = (keys({name: name for name in side}) for side in zip(*pairs, strict=True))
        number = self._literals.number
        mixtures = [
            listed("{", (f"{side[name]}: {number(chance)}" for name, chance in die.items()), "}", 8)
            for side, die in zip((ours, theirs), self._system.strategies(node), strict=True)
        ]
        return {(a, b): f"({ours[a]}, {theirs[b]})" for a, b in pairs}, mixtures

    def _move(self, before: str, edges: list[Edge], indent: int) -> str:
        if tidy(sum(edge.chance for edge in edges)) != 1:
            raise InputError(
                "a count that starts again has equations, but no certificate",
                remedy="ask for the working in another style",
            )
        number, tuples = self._literals.number, []
        for chance, target, reward in edges:
            earned = [number(reward)] if reward != 0 and target in self._values else []
            tuples.append(f"({', '.join([number(chance), self._keys[target], *earned])})")
        return listed(f"{before}[", tuples, "]", indent)

    def _table(self, name: str, nodes: Iterable[int], values: Mapping[int, Exact]) -> str:
        entries = (f"{self._keys[node]}: {self._literals.number(values[node])}" for node in nodes)
        return listed(f"{name} = {{", entries, "}")


def _noted(notes: Iterable[str], code: str) -> str:
    return "".join(f"# {note}\n" for note in notes) + code


def _always_ends(game: Model) -> bool:
    """Whether every way of playing ends. It decides which of two proofs the script needs."""
    nodes = range(len(game.states))
    owners = {move: node for node in nodes for move in game.moves(node)}
    moves_to = defaultdict(list)
    for move in owners:
        for target, _, _ in game.transitions(move).edges:
            moves_to[target].append(move)
    wanting = Counter(owners.values())
    ending = [node for node in nodes if not wanting[node]]
    for node in ending:  # The list grows as it is read.
        for owner in (owners.pop(move) for move in moves_to[node] if move in owners):
            wanting[owner] -= 1
            ending += [owner] * (not wanting[owner])
    return len(ending) == len(nodes)
