"""One call that draws all the trials, as a population."""

import copy

from exactdice.simulations.abstractions import Undecided
from exactdice.simulations.core import Abstraction, current
from exactdice.simulations.draws import Drew, batch_of
from exactdice.simulations.samples._array_operations import components, form_of_item
from exactdice.simulations.samples._asymptotics import Repetition, Trials
from exactdice.simulations.samples._item_formulas import column
from exactdice.simulations.samples._item_laws import Strand
from exactdice.simulations.samples._populations import ARRAY, Population, altered, mapped
from exactdice.simulations.samples._row_sources import Drawn, SeededStream
from exactdice.simulations.samples._summaries import total_of

_FEW_REPETITIONS = 4


def drawn_at_once(drew: Drew, repetition: Repetition | None, stream: SeededStream) -> object:
    """The longest axis is the trials, until a figure shows that it must be the next longest."""
    given = drew.arguments, drew.options
    try:
        drew.arguments, drew.options = copy.deepcopy(given)
        batch = batch_of(drew)
        assert batch is not None
        axes = sorted(range(len(batch.shape)), key=lambda axis: -batch.shape[axis])
        has_two, where = (
            len(axes) > 1 and batch.shape[axes[1]] > _FEW_REPETITIONS,
            (drew.place, "axis"),
        )
        is_longest = not has_two or current().settings.allows(Abstraction.INNER_TRIALS, where)
        axis = axes[not is_longest]
        size, rest = batch.shape[axis], batch.shape[:axis] + batch.shape[axis + 1 :]
        source = Drawn(lambda: batch.draw(rest))
        if has_two and is_longest:
            repetition = Repetition(where, None, True, repetition)
        trials = Trials(size, repetition)
        made = Population((Strand(column(source), size, frozenset([trials])),))
        form, *_ = mapped(form_of_item, made).law().values.values()  # This lists the draw too.
    except Undecided as undecided:
        return undecided.value
    source.is_listed, source.stream = True, stream
    array = altered(made, kind=ARRAY, rest=form[:-1], axis=axis)
    return components(array, total_of) if batch.is_summed else made if batch.is_list else array
