"""A box on a plank, which a hanging weight pulls along a table until the box falls off."""

DRAWN_PLANK = """
[system]
gravity = 9.81
coordinates = { x1 = "0 m", x2 = "0 m", z = "-30 cm" }
constraints = { string = "x2 + z = -0.3" }
events = { falls = { when = "x2 - x1 > 0.3", stop = true, label = "The box falls off the plank" } }
predictions = { time = { formula = "0.5173", measure = "t at falls" } }
[system.points]
box = { mass = 1, at = ["x1", 0, 0.15] }
plank = { mass = 3, at = ["x2", 0, 0.05] }
weight = { mass = 4, at = [1.5, 0, "z"] }
[system.contacts]
top = { normal = 9.81, slip = "x1_dot - x2_dot", friction = 0.25 }
table = { normal = "4 * 9.81", slip = "x2_dot", friction = 0.1 }
[system.draw]
box = { box = "box", size = [0.12, 0.12, 0.1] }
plank = { box = "plank", size = [0.6, 0.2, 0.1] }
desk = { wall = [[-0.4, 0, 0], [1.4, 0, 0]] }
wheel = { pulley = ["plank", [1.45, 0, 0], "weight"], radius = 0.05 }
"""
