"""From equations to motion: the stepper, a trajectory, and a whole run."""
