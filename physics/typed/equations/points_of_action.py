"""Forces on a body at a place that moves through its material, as where a thread leaves a spool.

Such a force works at the velocity of the material that is there, and not at the velocity of the place. It is therefore
a force at the centre, together with a torque.
"""

from collections.abc import Mapping

from ...model.doubts import doubt
from ...translation import tr
from ..definition import kinematics, names
from ..definition.kinematics import Vector
from ..definition.scope import Scope


def _body_that_turns_past(scope: Scope, name: str) -> str:
    """The body with which a point without mass travels, though it does not turn with it; or "" if there is none."""
    definition, point = scope.definition, scope.definition.points[name]
    if point.mass:
        return ""
    if point.body:
        return point.body if any(scope.read(one).term.depends_on(scope.coordinates) for one in point.position) else ""
    place = scope.position(name)
    velocity = list(map(scope.d_dt, place))
    for body in definition.bodies:
        centre, turns = scope.position(body), any(rate.number != 0 for rate in scope.vector(names.spin_names(body)))
        if turns and place != centre and velocity == list(map(scope.d_dt, centre)):
            return body
    return ""


def torques_of_forces(scope: Scope, forces: Mapping[str, Vector]) -> list[tuple[str, Vector]]:
    """Each body whose force has a point of action, with that force's torque about its centre.

    It warns of a force that was put on such a point itself, where it lacks that torque.
    """
    definition = scope.definition
    for name in forces:
        if name in definition.points and (body := _body_that_turns_past(scope, name)):
            with definition.cartesian_forces[name][0].place():
                doubt(
                    tr(
                        "the point {name} does not turn with {body}, so this force does not have the torque of one "
                        'that acts on {body} there; for that, write forces.{body} = {{ force = […], at = "{name}" }}',
                        name=name,
                        body=body,
                    )
                )
    torques = []
    for body, point in definition.points_of_action.items():
        arm = [there - centre for there, centre in zip(scope.position(point), scope.position(body), strict=True)]
        torques.append((body, kinematics.cross(arm, forces[body])))
    return torques
