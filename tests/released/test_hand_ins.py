"""A hand-in outlives the page that made it, so its text, its edition and its student's values must never change."""

from pathlib import Path

from homework import THROW

# Student 17 throws at 22.9 m/s, so the range is 22.9² / 9.81 = 53.46 m.
HAND_IN = """
BEGIN PRECESS HAND-IN
eNqLNtRRMjMwNEtJSTZU0lEKySjKLy8GMoJLSlNS80oUDM2VdKqVDJSsopWclHTy
SnNydNISc4pTY3WUDEGCpsZ6JmYKuWhSRiApkMbEnIKMRCUrAz0jS3NLQwtzYwtj
A2MDEwOzWqjaWh1DCwMoiAUA3a8meQ
END PRECESS HAND-IN
"""


def test_a_hand_in_of_the_first_version_gets_its_marks(precess):
    Path("throw.toml").write_text(THROW)
    Path("a.txt").write_text(HAND_IN)
    assert "Mean: 4 of the 4 marks" in precess("mark throw.toml a.txt")
