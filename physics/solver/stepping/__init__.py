"""The Runge–Kutta method: its coefficients, its control of the step size, and the steps that it gives."""
