// The map's camera, and when to repaint.
import { Frame } from "fluidgraph/frame.js";
import { paint } from "fluidgraph/painter.js";

/** It keeps the network clear of the controls that lie over the map. */
const PADDING = 84;
const KEY_GAP = 18;
/** With more links than this, a move slides the last picture and the repaint waits until it rests. */
const MOST_LIVE_LINKS = 500;
const REST_MS = 150;
const PAPER = { width: 900, height: 500, tall: 700, density: 2.5, padding: 34 };
/** On paper, a site that would be drawn this many times as large by itself gets a picture of its own. */
const CLOSE_UP = { height: 320, from: 1.7 };
/** Limits on a usual link's length in pixels. */
const SPACING = { fitted: 190, revealed: 60, most: 20000 };

export class NetworkMap {
  #request;
  #timer;
  /** How to frame the picture anew at another size, until the reader moves it. */
  #reframe = () => this.whole;

  /** `moved()` is told of every change of the camera. `key` is the legend, which may lie over the foot of the stage. */
  constructor(stage, canvas, key, moved) {
    Object.assign(this, { stage, canvas, key, moved });
    new ResizeObserver(() => this.#resized()).observe(stage);
    addEventListener("afterprint", () => this.#resized());
  }

  /** The camera stays where it is unless the drawing is another one. */
  show(network, scene) {
    const isNew = network.drawing !== this.network?.drawing;
    Object.assign(this, { network, scene });
    if (isNew) this.#reframe = () => this.whole;
    if (isNew) this.#resized();
    else this.#moved();
  }

  fit() {
    this.#frameBy(() => (this.whole = this.#aboveKey(this.network.bounds(), SPACING.fitted)));
  }

  /** Bring elements into sight, large enough to tell apart. */
  reveal(elements) {
    const bounds = this.network.bounds(elements);
    this.#frameBy(() => {
      const close = this.#aboveKey(bounds, SPACING.revealed);
      this.whole = this.#aboveKey(this.network.bounds(), SPACING.fitted);
      return close.scale > 1.5 * this.whole.scale ? close : this.whole;
    });
  }

  /** Go close to one element, however small the network is. */
  goTo(element) {
    const bounds = this.network.bounds([element]);
    const spacing = () => Math.max(SPACING.revealed, 1.5 * this.whole.scale * this.network.usualLength);
    this.#frameBy(() => this.#framing(bounds, spacing()));
  }

  /** Zoom about the choice, which is first brought back if it is out of sight. */
  zoomOnChoice(factor) {
    const { anchor } = this.scene;
    if (!anchor.length) return this.zoom(factor);
    const { x, y } = this.#framing(this.network.bounds(anchor), 1);
    const { camera, width, height } = this;
    const [dx, dy] = [(x - camera.x) * camera.scale, (y - camera.y) * camera.scale];
    if (Math.abs(dx) < width / 2 && Math.abs(dy) < height / 2)
      return this.zoom(factor, width / 2 + dx, height / 2 + dy);
    this.pan(-dx, -dy);
    this.zoom(factor);
  }

  pan(dx, dy) {
    const { x, y, scale } = this.camera;
    this.#reframe = undefined;
    this.#moved({ x: x - dx / scale, y: y - dy / scale, scale }, true);
  }

  /** Zoom about a point of the stage, which stays in place. */
  zoom(factor, atX = this.width / 2, atY = this.height / 2) {
    const { x, y, scale: old } = this.camera;
    const scale = Math.max(this.whole.scale / 2, Math.min(old * factor, SPACING.most / this.network.usualLength));
    this.#reframe = undefined;
    const shift = 1 / old - 1 / scale;
    this.#moved({ x: x + (atX - this.width / 2) * shift, y: y + (atY - this.height / 2) * shift, scale }, true);
  }

  /** Nothing while the picture lags behind the camera. */
  elementAt({ x, y }) {
    return this.frame?.camera === this.camera ? this.frame.elementAt(x, y, this.scene.symbols) : undefined;
  }

  repaint(density = devicePixelRatio) {
    this.canvas.style.transform = "";
    this.frame = this.#picture(this.canvas, this.camera, this.height, density, this.#controls());
  }

  /** Repaint in the shape of a sheet. Returns a close-up of the scene's site, where that is lost in the picture. */
  paintForPaper() {
    const { site } = this.scene;
    const { left, top, right, bottom } = this.network.bounds();
    const isTall = !site.length && bottom - top > 0.9 * (right - left);
    this.#resize(isTall ? { ...PAPER, height: PAPER.tall } : PAPER);
    cancelAnimationFrame(this.#request);
    this.repaint(PAPER.density);
    const close = site.length > 0 && this.#framing(this.network.bounds(site), SPACING.fitted, CLOSE_UP.height);
    if (!close || close.scale < CLOSE_UP.from * this.camera.scale) return null;
    const canvas = document.createElement("canvas");
    this.#picture(canvas, close, CLOSE_UP.height, PAPER.density);
    return canvas;
  }

  /** The boxes of what lies over the map on a screen. */
  #controls() {
    if (this.padding !== PADDING) return [];
    const stage = this.stage.getBoundingClientRect();
    const boxes = [...this.stage.querySelectorAll("#search, #colouring, #zoom"), this.key].map((each) => each.getBoundingClientRect());
    return boxes.map(({ x, y, width, height }) => ({ x: x - stage.x, y: y - stage.y, width, height }));
  }

  #picture(canvas, camera, height, density, controls = []) {
    Object.assign(canvas, { width: this.width * density, height: height * density });
    const context = canvas.getContext("2d");
    context.scale(density, density);
    const frame = new Frame(this.network, camera, this.width, height, controls);
    paint(context, frame, this.scene);
    return frame;
  }

  #framing({ left, top, right, bottom }, spacing, height = this.height) {
    const across = this.width - 2 * Math.min(this.padding, this.width / 12);
    const down = height - 2 * Math.min(this.padding, height / 6);
    const scale = Math.min(across / (right - left), down / (bottom - top), spacing / this.network.usualLength);
    return { x: (left + right) / 2, y: (top + bottom) / 2, scale };
  }

  /** A legend of many lines needs more room than the padding leaves it. */
  #aboveKey(bounds, spacing) {
    const covered = this.stage.getBoundingClientRect().bottom - this.key.getBoundingClientRect().top;
    const isOnScreen = this.padding === PADDING;
    const lost = isOnScreen ? Math.max(0, Math.min(covered + KEY_GAP - PADDING, this.height / 4)) : 0;
    const camera = this.#framing(bounds, spacing, this.height - lost);
    return { ...camera, y: camera.y + lost / 2 / camera.scale };
  }

  #frameBy(reframe) {
    this.#reframe = reframe;
    if (this.whole) this.#moved(reframe());
  }

  #resized() {
    // On paper the stage is as high as the picture, so it has no height to go by.
    const { clientWidth: width, clientHeight: height } = this.stage;
    if (!this.network) return;
    if (!matchMedia("print").matches) this.#resize(width ? { width, height } : PAPER);
    else if (!this.whole) this.#resize(PAPER);
  }

  #resize({ width, height, padding = PADDING }) {
    Object.assign(this, { width, height, padding });
    this.whole = this.#aboveKey(this.network.bounds(), SPACING.fitted);
    this.#moved(this.#reframe?.() ?? this.camera);
  }

  #moved(camera = this.camera, maySlide = false) {
    this.camera = camera;
    this.moved();
    clearTimeout(this.#timer);
    cancelAnimationFrame(this.#request);
    if (maySlide && this.frame?.network.linkCount > MOST_LIVE_LINKS) {
      this.#slide();
      this.#timer = setTimeout(() => this.repaint(), REST_MS);
    } else {
      this.#request = requestAnimationFrame(() => this.repaint());
    }
  }

  #slide() {
    const [painted, now] = [this.frame.camera, this.camera];
    const grown = now.scale / painted.scale;
    const left = (painted.x - now.x) * now.scale + (this.width / 2) * (1 - grown);
    const top = (painted.y - now.y) * now.scale + (this.height / 2) * (1 - grown);
    this.canvas.style.transform = `translate(${left}px, ${top}px) scale(${grown})`;
  }
}
