"""Keeps, rerolls, explosions and rolled counts: a modified pool as cases, or as scores."""

from exactdice.dice.pools.modifiers._modifiers import (
    AddPool,
    AddRolled,
    Explode,
    FacesByDie,
    Modified,
    Modifier,
    Reroll,
    Selection,
    all_parts,
    faces_by_die,
    size_range,
)
from exactdice.dice.pools.modifiers._pool_cases import cases_of, joint_cases
from exactdice.dice.pools.modifiers._score_steps import (
    before_compounding,
    before_explosion,
    before_penetration,
    before_reroll,
    compounding,
)
from exactdice.dice.pools.modifiers._scoring import cases_score, parts_score, scored, summand
from exactdice.dice.pools.modifiers._selections import EndlessDropError, selected_parts
from exactdice.dice.pools.modifiers._throws import Case, rerolled
