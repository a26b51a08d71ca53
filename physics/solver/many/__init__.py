"""Many copies of a system, integrated together as arrays."""
