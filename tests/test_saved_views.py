"""Every view setting survives being saved and opened, and being sent as a link."""

import pytest

from physics.chaos.cut import Cut
from physics.model.doubts import collected
from scenes.files import scenario
from scenes.systems.catalogue import named


def with_section(section):
    return scenario.loads(f'system = "double-pendulum"\nview.section = "{section}"'.encode(), "a.toml").setup


def test_the_scenario_beside_a_run_has_the_unit_of_its_section(precess, tmp_path):
    (tmp_path / "mine.toml").write_text('system = "double-pendulum"\nview.section = "theta2_dot = 9"')
    precess("run mine.toml --duration 0.1 --out data.csv")
    assert 'section = "theta2_dot = 9 rad/s"' in (tmp_path / "data.toml").read_text("utf-8")
    assert scenario.load(tmp_path / "data.toml").setup.view.section == Cut("theta2_dot", 9.0)


def test_a_section_that_was_saved_with_rad_for_its_unit_still_opens():
    assert with_section("theta2_dot = 9 rad").view.section == Cut("theta2_dot", 9.0)
    assert with_section("hamiltonian = 1.5e+20 rad").view.section == Cut("hamiltonian", 1.5e20)
    with pytest.raises(ValueError, match="wrong dimension"):
        with_section("theta2_dot = 2 rad")  # No release wrote this, so it is a slip.


@pytest.mark.parametrize("name", ["top", "disk", "pendulum", "body", "tippe-top", "double-pendulum", "orbit"])
def test_a_cut_at_any_column_is_read_back_exactly(name):
    system = named(name).kind()
    for column in system.columns | system.extras:
        for level in (0.0, 90.0, -90.0, 1.083, -2.5e-30):
            with collected() as doubts:
                assert Cut.read(system, Cut(column, level).as_text(system)) == Cut(column, level)
            assert not doubts
