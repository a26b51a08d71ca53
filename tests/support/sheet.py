"""Problems from a sheet, as typed files with constraints, bodies, events, Hamiltonians and indices."""

from scenes.systems.catalogue import EXAMPLE, EXAMPLES

STARTERS = {name: EXAMPLE.with_stem(name).read_text("utf-8") for name in EXAMPLES}
THROW = STARTERS["event"].replace('"0.0012 kg/m"', '"0 kg/m"')
BEADS = STARTERS["chain"]
WHEEL = STARTERS["body"]
ON_A_ROD = """
[system]
gravity = "g"
dissipation = "b (x_dot^2 + z_dot^2) / 2"
coordinates = { x = "0.3 m", z = { guess = "-0.5 m" } }
constants = { m = "0.2 kg", l = "0.5 m", g = "9.81 m/s^2", b = "0 kg/s" }
points.bob = { mass = "m", at = ["x", 0, "z"] }
constraints.rod = "hypot(x, z) = l"
"""
TWO_RODS = """
[system]
gravity = "g"
coordinates = { x1 = 0.8, z1 = { guess = -1 }, x2 = 1.4, z2 = { guess = -2 } }
constants = { g = 1 }
points.a = { mass = 1, at = ["x1", 0, "z1"] }
points.b = { mass = 1, at = ["x2", 0, "z2"] }
constraints = { upper = "x1^2 + z1^2 = 1", lower = "(x2 - x1)^2 + (z2 - z1)^2 = 1" }
"""
COIN = """
[system]
gravity = "g"
coordinates = { psi = 0, lean = "0.02 rad", chi = { value = 0, rate = "15 rad/s" }, x = "0 m", y = "0 m" }
constants = { m = "0.2 kg", R = "0.1 m", g = "9.81 m/s^2" }
constraints = { along = "x_dot = R chi_dot cos(psi)", across = "y_dot = R chi_dot sin(psi)" }
[system.bodies.coin]
mass = "m"
inertia = ["m R^2 / 4", "m R^2 / 2", "m R^2 / 4"]
at = ["x + R sin(lean) sin(psi)", "y - R sin(lean) cos(psi)", "R cos(lean)"]
turn = [["z", "psi"], ["x", "lean"], ["y", "chi"]]
"""
BOOK = """
[system.bodies.book]
mass = 1
solid = "box"
size = [0.3, 0.2, 0.05]
turn = "free"
omega_x = 0.1
omega_y = 6
"""
ROTOR = """
[system]
kinetic = "theta_dot^2 / 2"
coordinates.theta = { value = "1 rad", rate = 0.5 }
constants = { K = 10, T = 1 }
events.kick = { every = "T", set = { theta_dot = "theta_dot + K sin(theta)" } }
"""
BOUNCE = """
[system]
gravity = "g"
coordinates.z = 5
constants = { g = 10, e = 0.5 }
points.ball = { mass = 1, at = [0, 0, "z"] }
events.bounce = { when = "z < 0", set = { z_dot = "-e z_dot" } }
events.rests = { when = "bounce_count >= 6", stop = true }
predictions.third = { measure = "t at third bounce" }
"""
ROCKET = """
[system]
kinetic = "m z_dot^2 / 2"
potential = "m g z"
coordinates.z = "0 m"
variables = { m = { value = "100 kg", changes = "-k burning" }, burning = 1 }
constants = { k = "8 kg/s", u = "500 m/s", dry = "20 kg", g = "9.81 m/s^2" }
forces.z = "m_dot (z_dot - u)"
events.burnout = { when = "m < dry", set = { burning = 0 } }
"""
BARE_CHAIN = """
[system]
kinetic = "sum(x[i]_dot^2 / 2, i)"
potential = "sum((x[j + 1] - x[j])^2 / 2, j)"
indices = { i = [1, "N"], j = [0, "N"] }
coordinates."x[i]" = { start = "sin(pi i / (N + 1))^3" }
constants.N = 8
define = { "x[0]" = 0, "x[N + 1]" = 0 }
"""
PROBLEMS = {name: text for name, text in STARTERS.items() if name != "cart"}
PROBLEMS |= {"rod": ON_A_ROD, "two rods": TWO_RODS, "coin": COIN, "book": BOOK, "rotor": ROTOR, "bounce": BOUNCE}
PROBLEMS |= {"rocket": ROCKET, "bare chain": BARE_CHAIN}
