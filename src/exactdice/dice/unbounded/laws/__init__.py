"""The generating functions behind `Unbounded`, their algebra, and the questions on them."""

from exactdice.dice.unbounded.laws._basic_laws import Explosion, Finite, Rational, constant_law
from exactdice.dice.unbounded.laws._law import ALWAYS_NEAR, Grid, Law
from exactdice.dice.unbounded.laws._law_algebra import capped_weights, law_weights
from exactdice.dice.unbounded.laws._law_display import law_html, law_repr
from exactdice.dice.unbounded.laws._law_queries import (
    at_most,
    canonical_form,
    cdf_bounds,
    clipped_weights,
    draw,
    exactly,
    mean_bounds,
    pgf,
    quantile,
    sign_weights,
    sign_weights_against,
)
from exactdice.dice.unbounded.laws._mixtures import mixed, random_sum
from exactdice.dice.unbounded.laws._modes import modes
from exactdice.dice.unbounded.laws._two_tailed import (
    AnyLaw,
    TwoTailed,
    absolute,
    ending_ring,
    extreme,
    quotient,
    summed,
)
