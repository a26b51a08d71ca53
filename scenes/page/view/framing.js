// Where the camera must stand to hold a set of points, and how it maps between the scene and the screen.

import { cross, dot, scaled, sum, unit } from "./vectors.js";

const SLOPE = 0.24; // the tangent of half the vertical field of view: a mild perspective
export const MAX_ELEVATION = 1.57; // straight down has no "up"

/** `margin` is the share of the height to leave clear, above and below, for labels. */
export function frame(points, [azimuth, elevation, zoom], aspect, margin) {
  const tilt = Math.min(Math.max(elevation, -MAX_ELEVATION), MAX_ELEVATION);
  const back = [Math.cos(tilt) * Math.cos(azimuth), Math.sin(tilt), -Math.cos(tilt) * Math.sin(azimuth)];
  const right = unit(cross([0, 1, 0], back));
  const up = cross(back, right);
  // Along each direction of the screen, close two planes of the view's pyramid onto the points.
  const [across, upward] = [
    [right, SLOPE * aspect * 0.95],
    [up, SLOPE * (1 - 2 * margin)],
  ].map(([direction, slope]) => {
    let [high, low] = [-Infinity, Infinity];
    for (const point of points) {
      high = Math.max(high, dot(point, direction) + slope * dot(point, back));
      low = Math.min(low, dot(point, direction) - slope * dot(point, back));
    }
    return { shift: scaled(direction, (high + low) / 2), distance: (high - low) / (2 * slope) };
  });
  const distance = Math.max(across.distance, upward.distance);
  const target = sum(across.shift, upward.shift);
  // Zooming narrows the lens, so the camera never ends up inside an object.
  return { target, eye: sum(target, scaled(back, distance)), back, right, up, distance, aspect, slope: SLOPE / zoom };
}

/** A point's place on the screen, from -1 to 1 rightward and upward. */
export function project({ eye, back, right, up, slope, aspect }, point) {
  const ray = sum(point, scaled(eye, -1));
  const reach = -dot(ray, back) * slope;
  return [dot(ray, right) / (reach * aspect), dot(ray, up) / reach];
}

export const lineOfSight = ({ back, right, up, slope, aspect }, [x, y]) =>
  unit(sum(scaled(back, -1), scaled(right, x * slope * aspect), scaled(up, y * slope)));

/** The matrix from an object's own axes to clip space, with the same depth range as VPython's. */
export function clipMatrix({ eye, back, right, up, slope, aspect, distance }, origin, axes) {
  const [near, far] = [distance / 100, distance * 10];
  const column = (v, w) => [
    dot(v, right) / (slope * aspect),
    dot(v, up) / slope,
    (dot(v, back) * (far + near) + 2 * far * near * w) / (near - far),
    -dot(v, back),
  ];
  return [...axes.flatMap((axis) => column(axis, 0)), ...column(sum(origin, scaled(eye, -1)), 1)];
}
