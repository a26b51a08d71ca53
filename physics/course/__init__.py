"""A standard course: its topics, its systems, and the words by which a lecturer would look for them.

Each typed system is one file here, with its lesson, and is known by that file's name. The systems that are written in
Python have their places in the tables too, but no file.
"""

from pathlib import Path

from ..translation import tr_context

TOPICS = {
    tr_context("topic", "To begin with"): ("top", "disk", "pendulum"),
    tr_context("topic", "Forces and motion"): ("projectile", "incline", "atwood"),
    tr_context("topic", "Momentum"): ("collision", "cradle", "rocket"),
    tr_context("topic", "Rolling and balance"): ("rolling-race", "ladder"),
    tr_context("topic", "Oscillations"): ("simple-pendulum", "lab-pendulum", "driven-oscillator"),
    tr_context("topic", "Lagrange"): ("hoop", "spring-pendulum", "kapitza"),
    tr_context("topic", "Orbits"): ("orbit",),
    tr_context("topic", "Rotating frames"): ("foucault", "turntable", "three-body"),
    tr_context("topic", "Rigid bodies"): ("body", "tippe-top", "coin"),
    tr_context("topic", "Normal modes"): ("coupled-pendulums", "wilberforce", "chain"),
    tr_context("topic", "Hamilton and chaos"): (
        "double-pendulum",
        "driven-pendulum",
        "magnetic-mirror",
        "henon-heiles",
    ),
}
# The gallery's search finds a system by its name, its title, its topic and these phrases, which commas separate.
# What a system shows best comes first, since Enter chooses the system whose matching phrase is earliest.
SEARCH_WORDS = {
    # Translators: These are phrases that find a system, with commas between them. Add or drop phrases freely.
    "top": tr_context(
        "search phrases",
        "gyroscope, precession, nutation, torque, conservation of angular momentum, Euler angles, sleeping top, "
        "heavy symmetric top, Lagrange top, rigid body, rotation",
    ),
    "disk": tr_context(
        "search phrases",
        "conservation of angular momentum, moment of inertia, skater, effective potential, Coriolis force, "
        "centrifugal force, fictitious forces, rotating frame, spring, disc, rotation",
    ),
    "pendulum": tr_context(
        "search phrases",
        "heavy spring, effective mass, Hooke's law, normal modes, resonance, oscillation, chaos, "
        "conservation of energy, Lagrangian",
    ),
    "projectile": tr_context(
        "search phrases",
        "range, trajectory, parabola, ballistics, kinematics, free fall, gravity, drag, air resistance, "
        "terminal velocity, monkey and hunter, Newton's laws",
    ),
    "incline": tr_context(
        "search phrases",
        "static friction, sliding friction, kinetic friction, inclined plane, slope, ramp, block, "
        "angle of repose, normal force, free-body diagram, work and energy, Newton's laws",
    ),
    "atwood": tr_context(
        "search phrases",
        "pulley, rope, string, tension, moment of inertia, constraint force, Lagrange multiplier, "
        "free-body diagram, Newton's laws",
    ),
    "collision": tr_context(
        "search phrases",
        "conservation of momentum, conservation of energy, elastic collision, inelastic collision, "
        "restitution, impulse, impact, centre of mass frame, center of mass frame, billiards, scattering",
    ),
    "cradle": tr_context(
        "search phrases",
        "conservation of momentum, conservation of energy, elastic collision, restitution, impulse, impact",
    ),
    "rocket": tr_context(
        "search phrases",
        "conservation of momentum, rocket equation, Tsiolkovsky, variable mass, thrust, exhaust, stages, "
        "staging, delta v, gravity loss",
    ),
    "rolling-race": tr_context(
        "search phrases",
        "rolling without slipping, moment of inertia, rotational kinetic energy, conservation of energy, "
        "friction, torque, inclined plane, slope, ramp, ring, cylinder, sphere, rotation",
    ),
    "ladder": tr_context(
        "search phrases",
        "statics, equilibrium, torque, friction, normal force, wall, slipping, free-body diagram, constraint force",
    ),
    "simple-pendulum": tr_context(
        "search phrases",
        "simple harmonic motion, SHM, period, amplitude, small angles, nonlinear, elliptic integral, "
        "conservation of energy, damping, phase space, phase portrait, separatrix, Liouville's theorem",
    ),
    "lab-pendulum": tr_context(
        "search phrases",
        "lab, laboratory, experiment, measured data, fit, least squares, residuals, uncertainty, "
        "quadratic drag, dry friction, Tracker, phyphox",
    ),
    "driven-oscillator": tr_context(
        "search phrases",
        "resonance, damped oscillator, mass on a spring, damped spring, simple harmonic motion, SHM, "
        "forced harmonic oscillator, damping, transient, steady state, phase lag, beats, quality factor, Hooke's law",
    ),
    "hoop": tr_context(
        "search phrases",
        "Lagrangian, constraint force, effective potential, equilibrium, stability, pitchfork bifurcation, "
        "symmetry breaking, Hamiltonian, rotating frame, centrifugal force",
    ),
    "spring-pendulum": tr_context(
        "search phrases",
        "Lagrangian, elastic pendulum, swinging spring, autoparametric resonance, "
        "parametric resonance, coupling, precession",
    ),
    "kapitza": tr_context(
        "search phrases",
        "Lagrangian, inverted pendulum, vibrating pivot, parametric resonance, stability, averaging, "
        "effective potential, Mathieu equation",
    ),
    "orbit": tr_context(
        "search phrases",
        "Kepler's laws, gravity, gravitation, central force, inverse square law, planet, comet, ellipse, "
        "effective potential, conservation of angular momentum, conservation of energy, escape velocity, "
        "precession of the perihelion, Bertrand's theorem, scattering",
    ),
    "foucault": tr_context(
        "search phrases",
        "Coriolis force, fictitious forces, non-inertial frame, rotation of the Earth, latitude, precession",
    ),
    "turntable": tr_context(
        "search phrases",
        "Coriolis force, centrifugal force, fictitious forces, non-inertial frame, "
        "rolling without slipping, nonholonomic constraint, ball",
    ),
    "three-body": tr_context(
        "search phrases",
        "restricted three-body problem, Lagrange points, gravity, gravitation, Coriolis force, "
        "centrifugal force, Jacobi constant, Trojans, horseshoe orbit, Arenstorf orbit, Moon, stability",
    ),
    "body": tr_context(
        "search phrases",
        "tennis racket theorem, intermediate axis, Dzhanibekov effect, Euler's equations, inertia tensor, "
        "moment of inertia, principal axes, free precession, polhode, Poinsot, conservation of angular momentum, "
        "stability, rotation",
    ),
    "tippe-top": tr_context(
        "search phrases", "inversion, friction, dissipation, Jellett's constant, stability, spin, rotation"
    ),
    "coin": tr_context(
        "search phrases",
        "rolling without slipping, nonholonomic constraint, disk, disc, wheel, gyroscopic stability, precession",
    ),
    "coupled-pendulums": tr_context(
        "search phrases",
        "coupled oscillators, beats, normal coordinates, eigenvalues, eigenvectors, small oscillations, spring",
    ),
    "wilberforce": tr_context(
        "search phrases", "coupled oscillators, beats, resonance, torsion, small oscillations, spring"
    ),
    "chain": tr_context(
        "search phrases",
        "coupled oscillators, standing waves, dispersion, lattice, phonons, masses and springs, "
        "Fermi–Pasta–Ulam–Tsingou recurrence, FPUT, nonlinear",
    ),
    "double-pendulum": tr_context(
        "search phrases",
        "sensitive dependence, butterfly effect, Lyapunov exponent, Poincaré section, phase space, "
        "normal modes, Lagrangian, nonlinear",
    ),
    "driven-pendulum": tr_context(
        "search phrases",
        "period doubling, bifurcation diagram, Feigenbaum, strange attractor, Poincaré section, "
        "Lyapunov exponent, phase space, forced, damped, damping, nonlinear",
    ),
    "magnetic-mirror": tr_context(
        "search phrases",
        "charged particle, Lorentz force, magnetic bottle, magnetic moment, cyclotron, plasma, "
        "adiabatic invariant, loss cone, velocity-dependent potential, canonical momentum, Hamiltonian",
    ),
    "henon-heiles": tr_context(
        "search phrases",
        "Hamiltonian, Hamilton's equations, KAM theorem, invariant tori, integrability, "
        "Poincaré section, phase space, Lyapunov exponent, galaxy, nonlinear",
    ),
}
_PATHS = {path.stem: path for path in Path(__file__).parent.glob("*.toml")}
FILES = {name: _PATHS[name] for names in TOPICS.values() for name in names if name in _PATHS}
LESSON = "\n[[steps]]"  # the lesson is the last part of each file, and begins with this


def without_lesson(text: str) -> str:
    """The text of one of the course's files, up to where its lesson begins."""
    return text.partition(LESSON)[0]
