// Sounds are made here, from tones: each has its pitch in hertz, its start and its length in seconds, and its volume.
const KNOCK = [[210, 0, 0.09, 0.5], [640, 0, 0.04, 0.2], [1500, 0, 0.015, 0.1]];
const SOUNDS = {
  move: KNOCK,
  capture: [[900, 0, 0.03, 0.3], [2100, 0, 0.02, 0.12], [170, 0.04, 0.11, 0.6], [520, 0.04, 0.05, 0.25]],
  check: [...KNOCK, [880, 0.04, 0.22, 0.12]],
  lowTime: [[1050, 0, 0.12, 0.15], [1050, 0.18, 0.12, 0.15]],
  right: [[523, 0.1, 0.3, 0.14], [659, 0.2, 0.3, 0.14], [784, 0.3, 0.5, 0.14]],
  wrong: [[311, 0.1, 0.25, 0.16], [233, 0.26, 0.4, 0.16]],
  end: [[392, 0.1, 0.4, 0.14], [392, 0.3, 0.5, 0.1]],
};
const SILENT = 0.0001, ATTACK_SECONDS = 0.002, SOUND_SETTING = "plywood-sound";
let audio = null;

const isSoundOn = () => localStorage.getItem(SOUND_SETTING) !== "off";

function sound(name) {
  // A browser lets a page be heard only after the person has used it.
  if (!isSoundOn() || navigator.userActivation?.hasBeenActive === false) return;
  audio ??= new AudioContext();
  for (const [frequency, delay, length, volume] of SOUNDS[name]) {
    const tone = new OscillatorNode(audio, { frequency }), loudness = new GainNode(audio, { gain: SILENT });
    const start = audio.currentTime + delay;
    loudness.gain.setValueAtTime(SILENT, start).linearRampToValueAtTime(volume, start + ATTACK_SECONDS);
    loudness.gain.exponentialRampToValueAtTime(SILENT, start + length);
    tone.connect(loudness).connect(audio.destination);
    tone.start(start);
    tone.stop(start + length);
  }
}

const soundOfMove = ({ san }) => sound(/[+#]/.test(san) ? "check" : san.includes("x") ? "capture" : "move");

byId("sound").setAttribute("aria-checked", isSoundOn());
byId("sound").onclick = () => {
  localStorage.setItem(SOUND_SETTING, isSoundOn() ? "off" : "on");
  byId("sound").setAttribute("aria-checked", isSoundOn());
  sound("move");
};
