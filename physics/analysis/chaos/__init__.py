"""The tools of chaos: clouds of copies, Poincaré sections, bifurcation diagrams and the Lyapunov exponent."""
