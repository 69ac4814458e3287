// The map's camera, and when to repaint.
import { Frame } from "./frame.js";
import { paint } from "./painter.js";

/** It keeps the network clear of the controls that lie over the map. */
const PADDING = 60;
/** With more links than this, a move slides the last picture and the repaint waits until it rests. */
const MOST_LIVE_LINKS = 500;
const REST_MS = 150;
/** Limits on a usual link's length in pixels. */
const SPACING = { fitted: 190, revealed: 60, most: 20000 };

export class NetworkMap {
  #request;
  #timer;

  constructor(stage, canvas) {
    Object.assign(this, { stage, canvas });
    new ResizeObserver(() => this.#resized()).observe(stage);
  }

  /** The camera stays where it is unless the network is another one. */
  show(network, scene) {
    const isNew = network !== this.network;
    Object.assign(this, { network, scene });
    if (isNew) this.#resized(true);
    else this.#moved();
  }

  fit() {
    this.#moved(this.whole);
  }

  /** Bring elements into sight, large enough to tell apart. */
  reveal(elements) {
    const close = this.#framing(this.network.bounds(elements), SPACING.revealed);
    this.#moved(close.scale > 1.5 * this.whole.scale ? close : this.whole);
  }

  /** Go close to one element, however small the network is. */
  goTo(element) {
    const spacing = Math.max(SPACING.revealed, 1.5 * this.whole.scale * this.network.usualLength);
    this.#moved(this.#framing(this.network.bounds([element]), spacing));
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
    this.#moved({ x: x - dx / scale, y: y - dy / scale, scale }, true);
  }

  /** Zoom about a point of the stage, which stays in place. */
  zoom(factor, atX = this.width / 2, atY = this.height / 2) {
    const { x, y, scale: old } = this.camera;
    const scale = Math.max(this.whole.scale / 2, Math.min(old * factor, SPACING.most / this.network.usualLength));
    const shift = 1 / old - 1 / scale;
    this.#moved({ x: x + (atX - this.width / 2) * shift, y: y + (atY - this.height / 2) * shift, scale }, true);
  }

  /** Nothing while the picture lags behind the camera. */
  elementAt({ x, y }) {
    return this.frame?.camera === this.camera ? this.frame.elementAt(x, y, this.scene.symbols) : undefined;
  }

  repaint(density = devicePixelRatio) {
    const { canvas, width, height } = this;
    Object.assign(canvas, { width: width * density, height: height * density });
    canvas.style.transform = "";
    const context = canvas.getContext("2d");
    context.scale(density, density);
    this.frame = new Frame(this.network, this.camera, width, height);
    paint(context, this.frame, this.scene);
  }

  #framing({ left, top, right, bottom }, spacing) {
    const across = this.width - 2 * Math.min(PADDING, this.width / 12);
    const down = Math.max(this.height - 2 * PADDING, this.height / 2);
    const scale = Math.min(across / (right - left), down / (bottom - top), spacing / this.network.usualLength);
    return { x: (left + right) / 2, y: (top + bottom) / 2, scale };
  }

  #resized(refit = this.camera === this.whole) {
    const printing = matchMedia("print").matches;
    if (!this.network || !this.stage.clientWidth || (printing && this.whole)) return;
    // On paper the stage is as high as the picture, so one that was never on screen has no height to go by.
    this.width = this.stage.clientWidth;
    this.height = printing ? 0.6 * this.width : this.stage.clientHeight;
    this.whole = this.#framing(this.network.bounds(), SPACING.fitted);
    this.#moved(refit ? this.whole : this.camera);
  }

  #moved(camera = this.camera, maySlide = false) {
    this.camera = camera;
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
