"""Nothing that a release offered may go. Nothing is ever taken from its record here."""

import inspect
import json

import pytest
import surface
from conftest import ROOT

import baccarat_odds as bo

RELEASES = {
    path.stem: json.loads(path.read_text("utf-8"))
    for path in sorted((ROOT / "tests" / "released").glob("*.json"))
}

# Defaults that are spelt otherwise now, and mean what they did.
SAME_DEFAULT = {
    "commission by keyword = '5%'": "commission by keyword = None",
    "tie_pays by keyword = 8": "tie_pays by keyword = None",
    "player_draws by keyword = (0, 1, 2, 3, 4, 5)": "player_draws by keyword = None",
}


def test_respelt_defaults():
    assert bo.Rules() == bo.Rules(commission="5%", tie_pays=8, player_draws=(0, 1, 2, 3, 4, 5))


def released(part):
    cases = [
        pytest.param(name, value, id=f"{version}-{name}")
        for version, record in RELEASES.items()
        for name, value in record.get(part, {}).items()
    ]
    return pytest.mark.parametrize(("name", "was"), cases)


def gone(was, now):
    return sorted(set(was) - set(now))


@released("signatures")
def test_signatures(name, was):
    function = getattr(bo, name)
    assert name in bo.__all__
    assert not gone((SAME_DEFAULT.get(entry, entry) for entry in was), surface.parameters(function))
    parameters = inspect.signature(function).parameters.values()
    required = [p.name for p in parameters if p.default is p.empty]
    assert not gone(required, (entry.split()[0] for entry in was))


@released("values")
def test_attributes_of_values(name, was):
    assert not gone(was, surface.members(surface.VALUES[name]()))


@released("results")
def test_attributes_json_keys_and_columns_of_results(name, was):
    now = surface.of_result(name)
    assert {part: gone(was[part], now[part]) for part in was} == {part: [] for part in was}


@released("options")
def test_options(name, was):
    assert name in surface.commands()
    assert not gone(was, surface.options(name))


@released("command lines")
def test_json_keys_of_command_lines(name, was):
    assert not gone(was, surface.of_command_line(name))


@released("exit codes")
def test_exit_codes(name, was):
    assert surface.run(name)[0] == was


@released("deals")
def test_a_seed_deals_the_same_log(name, was):
    assert surface.digest(name) == was


@pytest.mark.parametrize("version", RELEASES)
def test_the_catalogues_names(version):
    assert not gone(RELEASES[version]["bets"], bo.catalogue())


@pytest.mark.parametrize("version", RELEASES)
def test_the_games_names(version):
    assert not gone(RELEASES[version].get("games", ()), bo.games().house_edges)
