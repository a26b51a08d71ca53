"""SymPy rederives the equations of motion, and the simulated accelerations must satisfy them."""

import numpy as np
import pytest
import sympy as sp
from systems import close

from physics import Disk, Pendulum, Top, simulate

t = sp.Symbol("t")


def coordinates(names):
    return [sp.Function(name)(t) for name in names.split()]


def lagrange(lagrangian, dissipation, qs):
    return [lagrangian.diff(q.diff(t)).diff(t) - lagrangian.diff(q) + dissipation.diff(q.diff(t)) for q in qs]


def check(system, equations, qs, times=(0.1, 0.3, 0.7), tolerance=1e-7):
    """Solve the equations for the accelerations, and compare with five-point differences of the simulated rates."""
    mass, force = sp.linear_eq_to_matrix(
        [e.subs({q.diff(t, 2): sp.Symbol(f"a{q.name}") for q in qs}) for e in equations],
        [sp.Symbol(f"a{q.name}") for q in qs],
    )
    solve = sp.lambdify([q.diff(t) for q in qs] + qs, [mass, force])
    run, h = simulate(system, 0), 1e-5
    for time in times:
        rows = run.at(time + h * np.arange(-2, 3))
        rates = np.array([rows[f"{q.name}_dot"] for q in qs])
        stencil = np.array([1, -8, 0, 8, -1]) / (12 * h)
        close(np.array([rows[q.name] for q in qs]) @ stencil, rates[:, 2], tolerance)
        close(rates @ stencil, np.linalg.solve(*solve(*rates[:, 2], *(rows[q.name][2] for q in qs)))[:, 0], tolerance)


def cone_moments(m, r, d):
    """Integrated over the solid, whose height is 4d/3."""
    z, rho, h = sp.Symbol("z"), sp.Symbol("rho"), 4 * d / 3

    def total(f):
        return sp.integrate(2 * sp.pi * rho * f, (rho, 0, r * z / h), (z, 0, h))

    assert float(total(z) / total(1)) == pytest.approx(d)
    return m * total(rho**2 / 2 + z**2) / total(1), m * total(rho**2) / total(1)


@pytest.mark.parametrize("shape", ["disk", "ring", "cone", "custom"])
def test_top_from_its_lagrangian(shape):
    m, r, d, g, drag = 0.3, 0.12, 0.15, 9.0, 4e-4
    moments = {
        "disk": lambda: (m * r**2 / 4 + m * d**2, m * r**2 / 2),
        "ring": lambda: (m * r**2 / 2 + m * d**2, m * r**2),
        "cone": lambda: cone_moments(m, r, d),
        "custom": lambda: (0.004, 0.006),
    }
    i1, i3 = moments[shape]()
    qs = theta, phi, psi = coordinates("theta phi psi")
    across, axial = theta.diff(t) ** 2 + (phi.diff(t) * sp.sin(theta)) ** 2, psi.diff(t) + phi.diff(t) * sp.cos(theta)
    lagrangian = i1 * across / 2 + i3 * axial**2 / 2 - m * g * d * sp.cos(theta)
    top = Top(
        shape=shape,
        mass=m,
        radius=r,
        distance=d,
        gravity=g,
        drag=drag,
        transverse_inertia=0.004,
        axial_inertia=0.006,
        theta0=1,
        theta_dot0=2,
        phi0=0.7,
        phi_dot0=-1.5,
        spin=60,
    )
    check(top, lagrange(lagrangian, drag * (across + axial**2) / 2, qs), qs)


def test_disk_from_its_lagrangian_and_from_newton():
    heavy, radius, m, k, relaxed, c = sp.Rational(3), 2, 2, 40, sp.Rational(9, 10), sp.Rational(1, 2)
    qs = r, theta = coordinates("r theta")
    lagrangian = (heavy * radius**2 / 2 + m * r**2) * theta.diff(t) ** 2 / 2 + m * r.diff(t) ** 2 / 2
    by_lagrange = lagrange(lagrangian - k * (r - relaxed) ** 2 / 2, c * r.diff(t) ** 2 / 2, qs)
    # Newton: the track pushes the bob sideways, and the reaction (the Coriolis and Euler forces) turns the disk.
    out, side = sp.Matrix([sp.cos(theta), sp.sin(theta)]), sp.Matrix([-sp.sin(theta), sp.cos(theta)])
    force = m * (r * out).diff(t, 2)
    by_newton = [
        force.dot(out) + k * (r - relaxed) + c * r.diff(t),
        heavy * radius**2 / 2 * theta.diff(t, 2) + r * force.dot(side),
    ]
    assert [sp.simplify(a - b) for a, b in zip(by_lagrange, by_newton, strict=True)] == [0, 0]
    disk = Disk(disk_mass=3, stiffness=k, rest_length=0.9, damping=0.5, r0=1.2, r_dot0=-1, theta_dot0=2)
    check(disk, by_lagrange, qs)
    rows = simulate(disk, 0).at([0.3 - 1e-5, 0.3, 0.3 + 1e-5])
    close(rows["coriolis_torque"][1], rows["inertia"][1] * np.gradient(rows["theta_dot"], 1e-5)[1], 1e-7)


@pytest.mark.parametrize(("stretch0", "times"), [(0.2, (0.1, 0.3, 0.7)), (-0.52, (0.001, 0.003))])
def test_pendulum_from_its_lagrangian(stretch0, times):
    heavy, k1, m, k2, g, drag = 0.7, 90, 1.2, 40, 9.81, 0.6
    qs = e, s, theta = coordinates("stretch slide theta")
    length = 0.6 + e
    x, z = length * sp.sin(theta) + s * sp.cos(theta), -length * sp.cos(theta) + s * sp.sin(theta)
    speed2 = x.diff(t) ** 2 + z.diff(t) ** 2
    kinetic = heavy / 6 * (e.diff(t) ** 2 + length**2 * theta.diff(t) ** 2) + m * speed2 / 2
    potential = k1 * e**2 / 2 + k2 * s**2 / 2 - heavy * g * length * sp.cos(theta) / 2 + m * g * z
    if stretch0 < -0.48:  # the coils have closed up
        potential += k1 * 0.12**2 * (0.12 / length - 1) ** 3
    pendulum = Pendulum(
        upper_mass=heavy,
        upper_stiffness=k1,
        bob_mass=m,
        lower_stiffness=k2,
        drag=drag,
        stretch0=stretch0,
        slide0=0.05,
        theta0=1,
        stretch_dot0=0.3,
        slide_dot0=-0.4,
        theta_dot0=0.5,
    )
    check(pendulum, lagrange(kinetic - potential, drag * speed2 / 2, qs), qs, times, 1e-6)
