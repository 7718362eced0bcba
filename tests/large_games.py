"""Games with far too many runs to list, as people write them. Each has a known mean."""

import itertools
import math
import random
from collections import Counter, deque
from fractions import Fraction as F

MEANS = {}


def has_mean(value):
    def note(game):
        MEANS[game] = F(value)
        return game

    return note


def d(sides=6):
    return random.randint(1, sides)


def harmonic(n):
    return sum(F(1, k) for k in range(1, n + 1))


def no_long_run(tosses, run):
    """Of so many tosses, the chance that no `run` in a row are alike."""
    ways = [1]
    for _ in range(tosses):
        ways.append(sum(ways[-(run - 1) :]))
    return F(2 * ways[-1], 2**tosses)


SHARED_DAY = 1 - F(math.perm(365, 23), 365**23)


@has_mean(SHARED_DAY)
def birthdays_in_a_list():
    days = []
    for _ in range(23):
        if (day := d(365)) in days:
            return True
        days.append(day)
    return False


@has_mean(SHARED_DAY)
def birthdays_in_pairs():
    days = random.choices(range(365), k=23)
    return any(a == b for a, b in itertools.combinations(days, 2))


@has_mean(SHARED_DAY)
def birthdays_in_a_dict():
    people = {}
    for _ in range(23):
        day = int(random.random() * 365)
        people[day] = people.get(day, 0) + 1
    return max(people.values()) > 1


@has_mean(50 * harmonic(50))
def coupons_ticked_off():
    has, boxes = [False] * 50, 0
    while not all(has):
        has[d(50) - 1] = True
        boxes += 1
    return boxes


@has_mean(
    sum(
        (-1) ** (j + 1) * math.comb(100, j) / (1 - F(math.comb(100 - j, 5), math.comb(100, 5)))
        for j in range(1, 101)
    )
)
def stickers_in_packs():
    album = set()
    for packs in itertools.count(1):
        album.update(random.sample(range(100), 5))
        if len(album) == 100:
            return packs
    return None


@has_mean(F(36, 49))
def lottery_ticket():
    drawn = random.sample(range(1, 50), 6)
    return sum(ball in [3, 7, 11, 19, 23, 42] for ball in drawn)


@has_mean(F(416, 5))
def six_different_in_a_row():
    last, rolls = deque(maxlen=6), 0
    while len(set(last)) < 6:
        last.append(d())
        rolls += 1
    return rolls


@has_mean(F(347897, 7558272))
def yahtzee():
    dice = [d() for _ in range(5)]
    for _ in range(2):
        best = max(dice, key=dice.count)
        dice = [die if die == best else d() for die in dice]
    return dice.count(dice[0]) == 5


@has_mean(F(13 * 48 + 4 * math.comb(13, 5), math.comb(52, 5)))
def four_alike_or_flush():
    deck = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
    random.shuffle(deck)
    hand = [deck.pop() for _ in range(5)]
    return 4 in Counter(card[0] for card in hand).values() or len({c[1] for c in hand}) == 1


@has_mean(1 - no_long_run(100, 6))
def streak_found_afterwards():
    flips = []
    for _ in range(100):
        if random.randint(0, 1):
            flips.append("H")
        else:
            flips.append("T")
    run = 1
    for i in range(1, len(flips)):
        run = run + 1 if flips[i] == flips[i - 1] else 1
        if run == 6:
            return True
    return False


@has_mean(F(2717, 230400))
def each_die_beats_the_last():
    faces = [d(sides) for sides in (4, 6, 8, 10, 12, 20)]
    return all(faces[i] < faces[i + 1] for i in range(5))


@has_mean(60 * F(5, 6) ** 8)
def decay():
    is_left = [True] * 60
    for _ in range(8):
        for atom in range(len(is_left)):
            if is_left[atom] and d() == 6:
                is_left[atom] = False
    return is_left.count(True)


def path_length(size):
    if not size:
        return 0
    left = random.randrange(size)
    return path_length(left) + path_length(size - 1 - left) + size - 1


@has_mean(2 * 41 * harmonic(40) - 160)
def search_tree():
    return path_length(40)


@has_mean(21)
def a_die_for_each_throw():
    throws = 1
    while d() < 6:
        throws += 1
    total = 0
    for _ in range(throws):
        total += d()
    return total


@has_mean(F(7, 2) * 1000)
def long_total():
    total = 0
    for _ in range(1000):
        total += d()
    return total


@has_mean(12 * 12)
def ring_of_24():
    """The gap is a fair walk from 12, which ends at 0 or 24."""
    places, turns = [0, 12], 0
    while places[0] != places[1]:
        mover = random.randrange(2)
        places[mover] = (places[mover] + random.choice([-1, 1])) % 24
        turns += 1
    return turns


@has_mean(1 - F(7, 2**6))
def stick_in_seven():
    cuts = sorted(random.random() for _ in range(6))
    return max(b - a for a, b in zip([0, *cuts], [*cuts, 1], strict=True)) < 0.5


@has_mean(F(4, 2**3))
def points_in_a_semicircle():
    points = [random.uniform(0, 360) for _ in range(4)]
    return any(all((q - p) % 360 < 180 for q in points) for p in points)


@has_mean(harmonic(30))
def records():
    best = count = 0
    for height in [random.random() for _ in range(30)]:
        if height > best:
            best, count = height, count + 1
    return count


def war():
    deck = list(range(13)) * 4
    random.shuffle(deck)
    ours, theirs, turns = deck[:26], deck[26:], 0
    while ours and theirs:
        a, b = ours.pop(0), theirs.pop(0)
        (ours if a > b else theirs).extend([a, b] if a != b else [])
        turns += 1
    return turns
