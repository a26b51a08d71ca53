// Plays heights from 0 to 1 as a pitch: a whole curve from left to right, or one value that follows the motion.

const LOWEST_HZ = 220;
const OCTAVES = 2;
const LOUDNESS = 0.15;
const FADE = 0.015; // s; a tone that started or stopped at once would click

let context = null; // a browser allows sound only after a key or a click, so this is made by the first one

const frequency = (height) => LOWEST_HZ * 2 ** (OCTAVES * height);

/** Start a silent tone. */
function newVoice() {
  context ??= new AudioContext();
  context.resume();
  const oscillator = new OscillatorNode(context, { type: "triangle", frequency: frequency(0.5) });
  const volume = new GainNode(context, { gain: 0 });
  const panner = new StereoPannerNode(context);
  oscillator.connect(volume).connect(panner).connect(context.destination);
  oscillator.start();
  const stop = () => {
    volume.gain.cancelScheduledValues(context.currentTime);
    volume.gain.setTargetAtTime(0, context.currentTime, FADE);
    oscillator.stop(context.currentTime + 5 * FADE);
  };
  return { oscillator, volume, panner, stop };
}

/**
 * Play evenly spaced heights over `duration` seconds, moving from the left ear to the right. A null is a silence.
 * Returns a function that stops it. `onEnd` is called when it has stopped, for either reason.
 */
export function playCurve({ heights, duration }, onEnd) {
  const { oscillator, volume, panner, stop } = newVoice();
  const start = context.currentTime + 0.05;
  let held = heights.find((height) => height !== null) ?? 0.5;
  oscillator.frequency.setValueCurveAtTime(
    heights.map((height) => frequency((held = height ?? held))),
    start,
    duration,
  );
  panner.pan.setValueCurveAtTime([-0.8, 0.8], start, duration);
  [...heights, null].forEach((height, index) => {
    const [isOn, wasOn] = [height !== null, (heights[index - 1] ?? null) !== null];
    const when = start + (duration * index) / heights.length;
    if (isOn !== wasOn) volume.gain.setTargetAtTime(isOn ? LOUDNESS : 0, when, FADE);
  });
  oscillator.stop(start + duration + 5 * FADE);
  oscillator.onended = onEnd;
  return stop;
}

/** Start a tone that follows a value. Returns {follow(height), stop()}, and a height of null is a silence. */
export function followValue() {
  const { oscillator, volume, stop } = newVoice();
  const follow = (height) => {
    if (height !== null) oscillator.frequency.setTargetAtTime(frequency(height), context.currentTime, FADE);
    volume.gain.setTargetAtTime(height === null ? 0 : LOUDNESS, context.currentTime, FADE);
  };
  return { follow, stop };
}
