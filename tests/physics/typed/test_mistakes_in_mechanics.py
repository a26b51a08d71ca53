"""Each mistake in a constraint, a body, an event, a variable or an index gets one message, at its own line."""

import copy
import json
import random
import tomllib
import traceback
from contextlib import suppress
from pathlib import Path

import pytest

from physics import define, load, predict, simulate
from physics.model.mistakes import Mistake
from physics.model.outcome import Stopped
from physics.solver.scales import scales
from physics.solver.trajectory import Trajectory

FILE = """format = 2
[system]
gravity = "g"
indices.i = [1, "N"]
coordinates.x = "0.3 m"
coordinates.z = { guess = "-0.5 m" }
constants = { m = "0.2 kg", l = "0.5 m", g = "9.81 m/s^2", N = 3, tau = "1 s" }
define."d[i]" = "i x"
points.bob = { mass = "m", at = ["x", 0, "z"] }
constraints.rod = "hypot(x, z) = l"
events.passes = "x < 0"
"""
BALL = 'bodies.b = { mass = "m", solid = "sphere", '


# Each case has the lines that are added, the first of which is at fault; what is marked in it; and what is said.
@pytest.mark.parametrize(
    ("lines", "marked", "says"),
    [
        ('constraints.b = "x_dot^2 = z_dot^2"', "", "not linear in the rates"),
        ('constraints.b = "abs(x_dot) = z_dot"', "", "not linear in the rates"),
        ('constraints.b = { formula = "x = 0.6 l", angular = true }', "", "unknown key 'angular'"),
        ('constraints.b = "x > 0"', ">", "must be an equation"),
        ('constraints.b = "x = z = l"', "", "must be one equation"),
        ('constraints.b = "x = tau"', "tau", "must be a length"),
        ('constraints.b = "t = tau"', "", "constrains nothing"),
        ('constraints.b = "x_ddot = g"', "", "cannot hold an acceleration"),
        ('constraints.b = "x = 0"', "", "breaks the constraint b; x = 0 m would do"),
        ('constraints.b = "hypot(x, z) = 2 l"', "", "rod and b contradict each other"),
        ('events.e = { when = "z = 0" }', "=", "write an inequality"),
        ('events.e = { when = "z < 0 and y > 1" }', "y", "unknown name y"),
        ('events.e = { when = "l < 0" }', "", "nothing in it changes"),
        ('events.e = { when = "work > 0" }', "work", "is a column of the results"),
        ("events.e = { stop = true }", "", "just one of when and every"),
        ('events.e = { every = "-tau" }', "", "must be above zero"),
        ('events.e = { every = "t" }', "", "must be constant"),
        ('events.e = { every = "tau", set = { y = 0 } }', "", "unknown coordinate, rate or variable 'y'"),
        ('events.e = { every = "tau", set = { l = 0 } }', "", "move it to [system.variables]"),
        ('events.e = { every = "tau", set = { x = "2 tau" } }', "2 tau", "the new x must be a length"),
        ('predictions.a = { measure = "x at lands" }', "lands", "unknown event 'lands'"),
        ('predictions.a = { measure = "x when passes" }', "when", 'like "x at lands"'),
        ('predictions.a = { measure = "x at passes 0" }', "passes 0", "from 1 to 10,000"),
        ('variables.v = { value = "1 m", changes = "m" }', "m", "must be a speed"),
        ('variables.v = { value = "1 m", changes = "v_dot" }', "", "defined by itself"),
        ('variables.v = { value = "1 m", rate = "l / tau" }', "", "give its time derivative as changes"),
        ('events.e = "z < -100 m"', "100 m", "declare `100 m` there"),
        ('events.e = "-100 m > z"', "100 m", "declare `100 m` there"),
        ('events.e = "z + 1.5 m < 2 m"', "1.5 m", "declare `1.5 m` there"),
        ('events.e = "z_dot < 3 km/h"', "km", "declare `3 km/h` there"),
        ('events.e = "t > 2 s"', "s", "declare `2 s` as a constant"),
        ('events.e = { every = "2 min" }', "min", "declare `2 min` there"),
        ('potential = "9.81 m/s^2 m z"', "", "declare `9.81 m/s^2` there"),
        ('potential = "g z 2 kg"', "kg", "declare `2 kg` there"),
        ('potential = "2 m g"', "2 m g", "check its factors"),
        ('potential = "2 h m g"', "h", "unknown name h; add it under"),
        ('define."e[i]" = "d[mod(i, N) + 1]"', "mod", 'define "x[N + 1]" = "x[1]"'),
        ('define."e[i]" = "d[i % N + 1]"', "%", "to close a ring"),
        (
            'points."c[i]" = { on = "b[i + 1]", at = [0, 0, 0] }\nbodies."b[i]" = { mass = "m", inertia = [1, 1, 1] }',
            "",
            "to close a ring, give the last member a line of its own",
        ),
        ('coordinates.y = { start = "y" }', "", "defined by itself"),
        ('coordinates.y = { start = "l", value = 1 }', "", "start takes the place of value"),
        ('coordinates.y = { start = "l", momentum = 1 }', "", "write rate in its place"),
        ('coordinates.y = { start = "l", start_rate = "l" }', "l", "must be a speed"),
        ('coordinates.y = "1 m"', "", "has no inertia"),
        ('bodies.b = { mass = "m" }', "", "it has no inertia"),
        ('bodies.b = { mass = "m", solid = "egg" }', "", "unknown solid"),
        ('bodies.b = { mass = "m", solid = "rod", length = "l", turn = "free" }', "", "inertia about every axis"),
        (BALL + 'radius = "-l" }', "", "the radius of b is negative"),
        (BALL + 'radius = "l", turn = [["y", "x"]] }', "x", "an angle must be a pure number"),
        (BALL + 'radius = "l", omega_x = 1 }', "", 'for a body with turn = "free"'),
        (BALL + 'radius = "l", turn = "free", omega_x = "x / l / tau" }', "", "spin cannot be a formula"),
        ('points.c = { on = "b", at = [0, 0, 0] }', "", "the system has none"),
        ('forces.bob = "m g"', "", "must be a list of 3"),
        ('forces.bob = [0, 0, "2 rod_force"]', "rod_force", "comes from the equations"),
        ('hamiltonian = "p_x^2 / m + m x_dot^2"', "", "cannot hold a velocity"),
        ('indices.j = [1, "l"]', "l", "a whole number"),
        ('define."e[i]" = "d[i + 1]"', "d[i + 1]", "comes to d4, which is not declared"),
        ('potential = "m g d[i]"', "i", "has no value here"),
        ('potential = "m g d"', "d", "needs a subscript"),
        ('potential = "m g sum(d[i / 2], i)"', "i / 2", "must be a whole number"),
        ('coordinates."y[j]" = 0\nindices.j = [1, 129]', "", "129 coordinates, and the limit is 128"),
        ('coordinates."y[j, k]" = 0\nindices.j = [1, 1e6]\nindices.k = [1, 0]', "", "use shorter ranges"),
        ('potential = "sum(x, j)"\nindices.j = [1, 1e6]', "sum(x, j)", "over 10,000 terms"),
        ('define."e[j]" = "sum(x + x, k)"\nindices.j = [1, 500]\nindices.k = [1, 9999]', "", "over 200,000 symbols"),
    ],
)
def test_a_mistake_is_marked_at_its_place(lines, marked, says, tmp_path):
    (tmp_path / "a.toml").write_text(text := f"{FILE}{lines}\n", "utf-8")
    with pytest.raises(Mistake) as caught:
        load(tmp_path / "a.toml")
    assert says in str(caught.value) and caught.value.line == FILE.count("\n") + 1
    assert not marked or text[slice(*caught.value.span)] == marked


def test_a_formula_for_a_momentum_is_sent_to_its_own_key():
    with pytest.raises(ValueError, match="belongs under start_momentum"):
        define(coordinates={"x": {"value": 1, "momentum": "k"}}, constants={"k": 1}, hamiltonian="p_x^2")


def test_angular_is_checked_even_without_units():
    with pytest.raises(ValueError, match="true, false"):
        define(coordinates={"x": 1}, kinetic="x_dot^2", define={"d": {"formula": "x", "angular": "rad"}})


CASES = json.loads((Path(__file__).parents[2] / "data" / "mechanics-cases.json").read_text("utf-8"))
MORE = """
variables.v = { start = "x", changes = "x_dot" }
bodies.b = { mass = "m", solid = "cone", radius = "l", length = "l", axis = [1, 1, 0], turn = "free", omega_x = 2 }
points.tip = { on = "b", at = [0, 0, "l"] }
torques.b = [0, 0, "m g tip_x"]
events.wall = { when = "d[2] < -l and x_dot < 0", set = { x_dot = "-x_dot", v = "2 v" } }
events.tick = { every = "tau / 9", set = { b_omega_z = 0 } }
predictions.a = { measure = "v at tick 2" }
"""
TABLES = [tomllib.loads(text)["system"] for text in (FILE + MORE, *(case["file"] for case in CASES[1:]))]
ODD_VALUES = 0, -1, 1e-300, 1e300, 2.5, True, "", "free", "t", "1 m", [], {}, [0, 0, 0], [["x", "t"]], {"guess": 0}
PIECES = "[", "]", "[i]", ", i)", "sum(", "=", "<", " and ", " or ", "_dot", " at ", "p_", "abs", "0 ", " t ", "^2", "-"
KEYS = "start", "guess", "value", "rate", "start_rate", "momentum", "changes", "on", "set", "stop", "every", "turn"
KEYS += "hamiltonian", "lagrangian", "gravity", "constraints", "variables", "x[i]", "x[N]", "N"


def places_in(value):
    """Each table or list within a value, once for each of its keys."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places_in(value[key])


def spoilt(seed):
    chance = random.Random(seed)
    table = copy.deepcopy(chance.choice([*TABLES, TABLES[0], TABLES[0]]))
    for _ in range(chance.choice([1, 1, 2])):
        (holder, key), (other, other_key) = chance.choices(list(places_in(table)), k=2)
        value, way = holder[key], chance.randrange(6)
        if way == 0:
            del holder[key]
        elif way == 1 and isinstance(holder, dict):
            holder[chance.choice(KEYS)] = holder.pop(key) if chance.random() < 0.5 else copy.deepcopy(value)
        elif way in (2, 3) and isinstance(value, str):
            cut = chance.choice([0, len(value), *(k for k, letter in enumerate(value) if letter == " ")])
            holder[key] = value[:cut] + chance.choice(PIECES) + value[cut:]
        else:
            holder[key] = copy.deepcopy(other[other_key] if way == 4 else chance.choice(ODD_VALUES))
    return table


def is_own_message(error):
    """Whether its words come from a `raise` in the project, and not from a failure in Python or NumPy."""
    while error.__context__ and str(error.__context__) in str(error):
        error = error.__context__
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return "physics" in Path(frame.filename).parts and frame.line.startswith("raise ")


def try_out(seed):
    """A file may be refused, but only by a ValueError that is the project's own. One that is accepted must run."""
    try:
        system = define(**spoilt(seed))
    except ValueError as error:
        assert is_own_message(error), (seed, error)
        return
    with suppress(Stopped):
        Trajectory(system).sample([2 / scales(system).rate])
    predict(system)
    simulate(system, 0, 1)


@pytest.mark.parametrize("seeds", [range(100), pytest.param(range(100, 1200), marks=pytest.mark.long)], ids=str)
def test_spoilt_files_are_refused_or_run(seeds):
    for seed in seeds:
        try_out(seed)
