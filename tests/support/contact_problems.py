"""Problems with contacts, as typed files."""

from sheet import STARTERS

SLOPE = STARTERS["contact"]
BALL = """
title = "A ball bounces"
[system]
gravity = "g"
coordinates.z = "1.25 m"
constants = { m = "0.2 kg", e = 0.5, g = "10 m/s^2" }
points.ball = { mass = "m", at = [0, 0, "z"] }
contacts.floor = { gap = "z", restitution = "e" }
"""
SHAKEN = BALL.replace('gap = "z"', 'gap = "z - A sin(w t)"').replace("e = 0.5", 'e = 0.2, A = "4 cm", w = "20 rad/s"')
DOME = """
[system]
gravity = 10
coordinates = { x = { value = 0, rate = 1 }, z = 1 }
points.puck = { mass = 1, at = ["x", 0, "z"] }
contacts.dome = "hypot(x, z) - 1"
"""
STRING = """
[system]
gravity = 10
coordinates = { x = { value = 0, rate = 6 }, z = -1 }
points.bob = { mass = 1, at = ["x", 0, "z"] }
contacts.string = "1 - hypot(x, z)"
"""
BOWLING = """
[system]
gravity = 10
coordinates = { x = { value = 0, rate = 7 }, z = 0.1, theta = "0 rad" }
bodies.ball = { mass = 7, solid = "sphere", radius = 0.1, at = ["x", 0, "z"], turn = [["y", "theta"]] }
contacts.lane = { gap = "z - 0.1", slip = "x_dot - 0.1 theta_dot", friction = 0.2 }
"""
LADDER = """
title = "A ladder stands"
[system]
gravity = 10
coordinates = { theta = "0.4 rad", x = { start = "sin(theta)" }, z = { start = "cos(theta)" } }
bodies.ladder = { mass = 5, solid = "rod", length = 2, at = ["x", 0, "z"], turn = [["y", "-theta"]] }
points = { head = { on = "ladder", at = [0, 0, 1] }, foot = { on = "ladder", at = [0, 0, -1] } }
contacts.wall = { gap = "head_x", slip = "head_z_dot", friction = 0.4 }
contacts.floor = { gap = "foot_z", slip = "foot_x_dot", friction = 0.4 }
"""
CRADLE = """
[system]
gravity = 10
indices = { i = [1, "N"], j = [1, "N - 1"] }
coordinates."theta[i]" = { start = "-0.5 step(1.5 - i)" }
constants.N = 5
points."ball[i]" = { mass = 1, at = ["0.03 i + 0.2 sin(theta[i])", 0, "-0.2 cos(theta[i])"] }
[system.contacts."touch[j]"]
gap = "hypot(ball[j + 1]_x - ball[j]_x, ball[j + 1]_z - ball[j]_z) - 0.03"
restitution = 1
"""
