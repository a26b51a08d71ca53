"""Rigid contacts with Coulomb's friction. The motion is smooth between changes of state, and each change is located.

status.py          the parts of the state that say what each contact is doing
terms.py           the contacts' terms, and the scales against which a number counts as zero
status_code.py     the code for one set of states: the forces, and how near each contact is to a change
smooth.py          evaluates that code while no contact changes its state
snapshot.py        the equations at one instant, as numbers
coulomb.py         which contacts are open, sliding or stuck, and their forces or impulses
least_set.py       the forces that are given if the equations leave them undetermined
impacts.py         the impulses of all the impacts at one instant
changes.py         all that happens when a contact changes its state
plain_impacts.py   the same for many copies at once, where each simply bounces
checks.py          refuses a start, a gap or a slip that would give a wrong motion
"""
