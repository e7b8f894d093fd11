"""Small processes, exactly. Each function gives up once it sees too much work."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from .ends import Ends, ExactSpread
from .process import STOP_REASONS, Chain, Gain, Move, TooCostlyError

MOST_COUPS = 200  # each adds 13 digits

_MOST_PRODUCTS = 600_000
_ALL_IN_COST = 4  # products, as its nets are Fractions
_MOST_POSITIONS = 120  # of a process with no limit on coups
_MOST_FRACTIONS = 5_000

ChainPosition = tuple[int, Gain]  # a state, and the net so far


class _Final(NamedTuple):
    """Ending with this net."""

    net: Gain


# What a coup brings: later positions, ends, and additions to the sums that have names.
_Brought = dict[ChainPosition | _Final | str, Any]


def coup_by_coup(chain: Chain, coups: int, *, at_any_cost: bool = False) -> Ends:
    """Pushes change nothing, so only the other coups are played, and the pushes are fitted in."""
    if coups > MOST_COUPS and not at_any_cost:
        raise TooCostlyError("too many fractions")
    pushes, moves = _without_pushes(chain)
    a_position = chain.most_moves * (_ALL_IN_COST if chain.stops.all_in else 1)
    playing: dict[ChainPosition, int] = {(0, 0): 1}
    reached: set[ChainPosition] = set()
    ended: Counter[Gain] = Counter()  # by net
    # By net, the ways with pushes up to a coup, and that coup: long numbers are slow to multiply.
    played_out: dict[Gain, tuple[int, int]] = {}
    sums: defaultdict[str, Gain] = defaultdict(int)
    stop, products = cache(chain.stop), 0
    then_anything = chain.sequences**coups  # the ways to fill the session up, round those played
    then_pushes = [pushes ** (coups - played) for played in range(coups + 1)]
    for played in range(coups + 1):
        orders = math.comb(coups, played)
        if then_pushes[played]:
            reached.update(playing)
            for net, ways in _by_net(playing).items():
                earlier, last = played_out.get(net, (0, played))
                played_out[net] = earlier * pushes ** (played - last) + ways * orders, played
        if played == coups:
            break
        cost = len(reached or playing) * a_position
        if products + cost * (coups - played) > _MOST_PRODUCTS and not at_any_cost:
            raise TooCostlyError("too many fractions")
        products += cost
        then_anything = (then_anything - orders * then_pushes[played]) // (chain.sequences - pushes)
        sums["coups"] += sum(playing.values()) * chain.sequences * then_anything
        playing, staked = _played(chain, moves, playing)
        sums["staked"] += staked * chain.sequences * then_anything
        if not chain.plays_every_coup:
            stopped = {each: playing.pop(each) for each in list(playing) if stop(*each)}
            ended.update({net: ways * then_anything for net, ways in _by_net(stopped).items()})
            for reason in STOP_REASONS:
                ways = sum(ways for each, ways in stopped.items() if stop(*each) == reason)
                sums[reason] += ways * then_anything
    ended.update({net: ways * then_pushes[last] for net, (ways, last) in played_out.items()})
    return _ends(chain, +ended, sums, chain.sequences**coups)


def _by_net(positions: Mapping[ChainPosition, int]) -> dict[Gain, int]:
    by_net: defaultdict[Gain, int] = defaultdict(int)
    for (_, net), ways in positions.items():
        by_net[net] += ways
    return by_net


def _without_pushes(chain: Chain) -> tuple[int, list[list[Move]]]:
    """The ways of a push, if every state has the same one, and each state's other moves."""
    others = [
        [move for move in moves if move.gain or move.state != state]
        for state, moves in enumerate(chain.moves)
    ]
    totals = {sum(move.ways for move in others[n]) for n, moves in enumerate(chain.moves) if moves}
    if len(totals) > 1 or 0 in totals:
        return 0, chain.moves
    return chain.sequences - totals.pop(), others


def _played(
    chain: Chain, moves: list[list[Move]], playing: Mapping[ChainPosition, int]
) -> tuple[dict[ChainPosition, int], Gain]:
    """The ways of each position a coup later, and the sum of what is staked on that coup."""
    following: defaultdict[ChainPosition, int] = defaultdict(int)
    staked: Gain = 0
    for (state, net), ways in playing.items():
        share: Gain = 1  # of the state's stake
        if chain.stops.all_in and (left := (chain.stops.bankroll or 0) + net) < chain.covers[state]:
            share = Fraction(left, chain.covers[state])
        staked += ways * (chain.stakes[state] * share)
        for move_ways, gain, next_state in moves[state]:
            following[next_state, net + gain * share] += ways * move_ways
    return following, staked


def to_the_end(chain: Chain) -> Ends:
    rows = _rows(chain)
    _from_the_start({each: dict.fromkeys(row, 0) for each, row in rows.items()})  # gives up quickly
    start = _from_the_start(rows)
    ended = {key.net: chance for key, chance in start.items() if isinstance(key, _Final)}
    sums = {key: value for key, value in start.items() if isinstance(key, str)}
    return _ends(chain, ended, sums, 1)


def _from_the_start(rows: dict[ChainPosition, _Brought]) -> _Brought:
    """Positions are taken out one by one, and each hands on to those that led to it."""
    start: _Brought = {(0, 0): Fraction(1)}
    work = 0
    for gone in sorted(rows, key=lambda position: position[::-1]):
        row = rows.pop(gone)
        leaves = 1 - row.pop(gone, 0)
        if not leaves:
            raise TooCostlyError("for ever")
        for other in [start, *rows.values()]:
            if gone in other:
                share = other.pop(gone) / leaves
                for key, value in row.items():
                    other[key] = other.get(key, 0) + share * value
                work += len(row)
                if work > _MOST_FRACTIONS:
                    raise TooCostlyError("too many fractions")
    return start


def _rows(chain: Chain) -> dict[ChainPosition, _Brought]:
    """What one coup brings from each position."""
    rows: dict[ChainPosition, _Brought] = {}
    waiting: list[ChainPosition] = [(0, 0)]
    while waiting:
        position = waiting.pop()
        if position in rows:
            continue
        if len(rows) == _MOST_POSITIONS:
            raise TooCostlyError("too many fractions")
        following, staked = _played(chain, chain.moves, {position: 1})
        row = rows[position] = defaultdict(Fraction)
        row["coups"], row["staked"] = Fraction(1), Fraction(staked)
        for (state, net), ways in following.items():
            chance = Fraction(ways, chain.sequences)
            if reason := chain.stop(state, net):
                row[reason] += chance
                row[_Final(net)] += chance
            else:
                row[state, net] += chance
                waiting.append((state, net))
    return rows


def _ends(chain: Chain, ended: Mapping[Gain, Gain], sums: Mapping[str, Gain], out_of: int) -> Ends:
    def figure(key: str) -> Fraction:
        return Fraction(sums.get(key, 0), out_of)

    spread = ExactSpread.of(ended, out_of)
    stopped = {reason: figure(reason) for reason in STOP_REASONS}
    return Ends(chain.unit, chain.reach, spread, stopped, figure("coups"), figure("staked"))
