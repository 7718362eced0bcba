"""The articles, by the names that the command takes."""

from exactdice.audit import (
    _ability_scores_article,
    _dice_game_article,
    _drop_dead_article,
    _grime_article,
    _maths_warriors_article,
)
from exactdice.audit._audit_rows import Article

ARTICLES = {
    "drop-dead": Article(
        "Drop Dead",
        'Ben Orlin, "When a Trillion Dice Are No Better than a Dozen", Math with Bad Drawings, '
        "2021, and its readers' comments",
        _drop_dead_article.sections,
    ),
    "dice-game": Article(
        "The Dice Game",
        "Yeng Miller-Chang, \"Simulating 'The Dice Game' in R\"",
        _dice_game_article.sections,
    ),
    "ability-scores": Article(
        "Ability scores",
        'Bruce McLaren, "Dice Statistics", 2012',
        _ability_scores_article.sections,
    ),
    "maths-warriors": Article(
        "Maths Warriors",
        "\"SIMCC's Maths Warriors' Challenge\", a blog post",
        _maths_warriors_article.sections,
    ),
    "grime": Article(
        "Grime dice",
        '"Non-transitive Grime Dice, via Mathematica", latkin.org, 2015, on James Grime\'s dice',
        _grime_article.sections,
    ),
}
