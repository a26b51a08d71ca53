// Where the camera must stand to hold a set of points, and how it maps between the scene and the screen.

import { cross, dot, scaled, sum, unit } from "./vectors.js";

const SLOPE = 0.24; // the tangent of half the vertical field of view: a mild perspective
const FILL = 0.945; // the fraction of the view's width or height that the points may take up
export const MAX_ELEVATION = 1.57; // rad; just short of vertical, where "up" on the screen would be undefined

/**
 * The camera that looks from this direction and just holds all the points. `aspect` is the view's width over its
 * height, and `foot` and `head` are the fractions of the height to leave clear at the bottom and at the top. The
 * points are centred, or moved `leftward` by that share of the spare room on their left.
 */
export function frame(points, [azimuth, elevation, zoom], aspect, foot, head = 0, leftward = 0) {
  const tilt = Math.min(Math.max(elevation, -MAX_ELEVATION), MAX_ELEVATION);
  const back = [Math.cos(tilt) * Math.cos(azimuth), Math.sin(tilt), -Math.cos(tilt) * Math.sin(azimuth)];
  const right = unit(cross([0, 1, 0], back));
  const up = cross(back, right);
  // For each direction on the screen, slide two opposite faces of the view's frustum inward until they touch the
  // points. The eye must be at least as far back as the line where they meet.
  const [across, upward] = [
    [right, SLOPE * aspect * FILL, SLOPE * aspect * FILL],
    [up, SLOPE * (FILL - 2 * head), SLOPE * (FILL - 2 * foot)],
  ].map(([direction, highSlope, lowSlope]) => {
    let [high, low] = [-Infinity, Infinity];
    for (const point of points) {
      high = Math.max(high, dot(point, direction) + highSlope * dot(point, back));
      low = Math.min(low, dot(point, direction) - lowSlope * dot(point, back));
    }
    const distance = (high - low) / (highSlope + lowSlope);
    return { shift: scaled(direction, high - highSlope * distance), distance };
  });
  const distance = Math.max(across.distance, upward.distance);
  const spare = (distance - across.distance) * SLOPE * aspect * FILL;
  const target = sum(across.shift, upward.shift, scaled(right, leftward * spare));
  const reach = Math.max(...points.map(([x, , z]) => Math.hypot(x, z)), 1e-3 * distance); // from the vertical axis
  // Zooming narrows the lens, so the camera never ends up inside an object.
  const slope = SLOPE / zoom;
  return { target, eye: sum(target, scaled(back, distance)), back, right, up, distance, reach, aspect, slope };
}

/** A point's place on the screen, from -1 to 1 rightward and upward. */
export function project({ eye, back, right, up, slope, aspect }, point) {
  const ray = sum(point, scaled(eye, -1));
  const reach = -dot(ray, back) * slope;
  return [dot(ray, right) / (reach * aspect), dot(ray, up) / reach];
}

/** The unit vector from the eye through a place on the screen. This is the inverse of `project`. */
export const lineOfSight = ({ back, right, up, slope, aspect }, [x, y]) =>
  unit(sum(scaled(back, -1), scaled(right, x * slope * aspect), scaled(up, y * slope)));

/** Projects points onto a canvas that is `height` CSS pixels high, with `ratio` of its own pixels in each of those. */
export class Lens {
  constructor(camera, height, ratio) {
    Object.assign(this, { camera, ratio, focal: (height * ratio) / (2 * camera.slope) });
  }

  /**
   * Project a point. `x` and `y` are in pixels right and up from the centre, `z` is VPython's depth, and `scale` is
   * the number of pixels in a metre there. All but `z` are NaN if the point is too near or behind the eye.
   */
  place(point) {
    const { eye, back, right, up, distance } = this.camera;
    const [near, far] = [distance / 100, distance * 10];
    const ray = [point[0] - eye[0], point[1] - eye[1], point[2] - eye[2]];
    const depth = -dot(ray, back);
    const scale = depth > near ? this.focal / depth : NaN;
    const z = (far + near - (2 * far * near) / depth) / (far - near);
    return { x: dot(ray, right) * scale, y: dot(ray, up) * scale, z, scale };
  }

  /** How far a point is behind the scene's vertical axis, as a fraction of its reach. From above this is always 0. */
  behind([x, , z]) {
    const { back, reach } = this.camera;
    return -(x * back[0] + z * back[2]) / reach;
  }
}
