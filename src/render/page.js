"use strict";
// The page knows no rules: it applies and reverts the changes that the film lists.
const element = (id) => document.getElementById(id);
const film = JSON.parse(element("film").textContent);
const takes = film.takes.map(([letter, pusher, left, changes]) => ({ letter, pusher, left, changes }));
const piles = Uint16Array.from(film.piles);
const canvas = element("board");
const pen = canvas.getContext("2d");
const [INK, PATH, WRONG] = ["#1f2933", "#2457c5", "#c81e1e"];
const TRAIL = 6;

let played = 0;
let playing = false;
let cell = 1;
let timer = 0;

// Each change swaps places with the height that it replaces, so the same call reverts it.
function swap(take) {
  for (const change of take.changes) [piles[change[0]], change[1]] = [change[1], piles[change[0]]];
}

function seek(target) {
  target = Math.max(0, Math.min(takes.length, target));
  while (played < target) swap(takes[played++]);
  while (played > target) swap(takes[--played]);
  const take = takes[played - 1];
  const what = take ? `Move ${played} of ${film.total}: ${take.letter}` : "Start";
  const failed = film.blunder && played === takes.length && film.total > played;
  element("status").textContent =
    `${what}, blocks left: ${take ? take.left : film.blocks}` + (failed ? `. Move ${played + 1} fails` : "");
  element("status").className = failed ? "wrong" : "";
  element("slider").value = played;
}

const pusherAfter = (moves) => (moves ? takes[moves - 1].pusher : film.start);
const centre = (index) => [((index % film.width) + 0.5) * cell, (Math.floor(index / film.width) + 0.5) * cell];

function line(from, to, colour, width) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: Math.max(1, width), lineCap: "round" });
  pen.beginPath();
  pen.moveTo(...from);
  pen.lineTo(...to);
  pen.stroke();
}

function drawPiles() {
  Object.assign(pen, { font: `bold ${cell * 0.5}px sans-serif`, textAlign: "center", textBaseline: "middle" });
  const side = cell >= 8 ? cell * 0.84 : cell;
  const readable = cell >= 11 * devicePixelRatio;
  piles.forEach((height, index) => {
    if (!height) return;
    const [x, y] = centre(index);
    pen.fillStyle = film.colours[Math.min(height, film.colours.length) - 1];
    pen.fillRect(x - side / 2, y - side / 2, side, side);
    pen.fillStyle = INK;
    if (readable) pen.fillText(height, x, y + cell * 0.03, side);
  });
}

// `share` is how much of the next slide has been made.
function drawPusher(share) {
  for (let age = Math.min(TRAIL, played); age > 0; age--) {
    pen.globalAlpha = 0.7 * (1 - (age - 1) / TRAIL);
    line(centre(pusherAfter(played - age)), centre(pusherAfter(played - age + 1)), PATH, cell * 0.12);
  }
  pen.globalAlpha = 1;
  const from = centre(pusherAfter(played));
  const to = centre(pusherAfter(Math.min(played + 1, takes.length)));
  const [x, y] = from.map((start, axis) => start + (to[axis] - start) * share);
  const failed = film.blunder && played === takes.length;
  if (share) line(from, [x, y], PATH, cell * 0.12);
  if (failed) line(from, [x + film.blunder[1] * cell * 0.8, y + film.blunder[0] * cell * 0.8], WRONG, cell * 0.16);
  pen.fillStyle = failed ? WRONG : INK;
  pen.beginPath();
  pen.arc(x, y, Math.max(cell * 0.32, 4 * devicePixelRatio), 0, 2 * Math.PI);
  pen.fill();
}

function draw(share = 0) {
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.fillStyle = "#e4e8ec";
  if (cell >= 8) {
    for (let col = 1; col < film.width; col++) pen.fillRect(col * cell, 0, 1, canvas.height);
    for (let row = 1; row < film.height; row++) pen.fillRect(0, row * cell, canvas.width, 1);
  }
  drawPiles();
  if (film.start !== null) drawPusher(share);
}

function resize() {
  const { clientWidth, clientHeight } = element("stage");
  const fit = Math.min(clientWidth / film.width, clientHeight / film.height, 72);
  cell = Math.max(1, Math.floor(fit * devicePixelRatio));
  [canvas.width, canvas.height] = [film.width * cell, film.height * cell];
  canvas.style.width = `${canvas.width / devicePixelRatio}px`;
  canvas.style.height = `${canvas.height / devicePixelRatio}px`;
  draw();
}

function setPlaying(on) {
  playing = on && takes.length > 0;
  element("play").textContent = playing ? "Pause" : "Play";
  cancelAnimationFrame(timer);
  if (!playing) return draw();
  if (played === takes.length) seek(0);
  let [progress, before] = [played, null];
  timer = requestAnimationFrame(function tick(now) {
    progress += (Math.min(now - (before ?? now), 100) / 1000) * element("speed").value;
    before = now;
    seek(Math.floor(progress));
    if (played === takes.length) return setPlaying(false);
    draw(progress - played);
    timer = requestAnimationFrame(tick);
  });
}

function jump(target) {
  seek(target);
  setPlaying(false);
}

const actions = {
  first: () => jump(0),
  back: () => jump(played - 1),
  play: () => setPlaying(!playing),
  forward: () => jump(played + 1),
  last: () => jump(takes.length),
};
const keys = { Home: "first", ArrowLeft: "back", " ": "play", ArrowRight: "forward", End: "last" };

for (const [id, action] of Object.entries(actions)) element(id).onclick = action;
element("slider").max = takes.length;
element("slider").oninput = (event) => jump(Number(event.target.value));
element("speed").value = takes.length > 1000 ? 120 : takes.length > 200 ? 30 : takes.length > 30 ? 6 : 2;
document.onkeydown = (event) => {
  const pressesControl = event.key === " " && ["BUTTON", "SELECT"].includes(event.target.tagName);
  if (!keys[event.key] || pressesControl || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  actions[keys[event.key]]();
};

// A wrong answer opens on the position where it fails.
seek(element("verdict").className === "wrong" ? takes.length : 0);
resize();
new ResizeObserver(resize).observe(element("stage"));
