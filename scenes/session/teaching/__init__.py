"""Holds a lesson in progress, and the derivation that is written on the blackboard."""
