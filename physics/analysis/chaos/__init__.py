"""What shows chaos in any system: a cloud of copies, sections, and the Lyapunov exponent."""
