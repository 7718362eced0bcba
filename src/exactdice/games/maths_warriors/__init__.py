"""Maths Warriors: two sides capture each other's dice, by strength or by arithmetic."""

from exactdice.games.maths_warriors._exact_play import capture_chance, first_player_wins
from exactdice.games.maths_warriors._rules import Attack, attacks
from exactdice.games.maths_warriors._simulation import simulate

__all__ = ["Attack", "attacks", "capture_chance", "first_player_wins", "simulate"]
