// Lines over one axis. Dragging across a chart zooms in on that stretch.
import { button, fill, html, replace, svg } from "fluidgraph/dom.js";
import { words } from "fluidgraph/words.js";

const INSET = { left: 44, right: 14, top: 20, bottom: 36 };
const MOST_DOTS = 60;
/** So many lines can be told apart by their colour and dashes. */
const MOST_KEYED = 8;
const LEAST_DRAG = 8;
const HOUR_STEPS = [1 / 60, 1 / 12, 1 / 4, 1 / 2, 1, 2, 3, 6, 12, 24, 48, 168];

/**
 * `across` names the axis of `positions`, which are hours of the run if it is `timed`, as { clockStart }. Each of `lines` has `values`, and
 * may have a `name`, a `style`, `positions` of its own and `dots`, the titles of its points. `stepped` lines hold each
 * value until the next. `bands` are [from, to, label], `marks` are [position, label], and `ends` names the first and the
 * last position. `seek(position)` is told of a click. The figure has `mark(position)`, which moves a cursor.
 */
export function chart(data, { width = 360, height = 170 } = {}) {
  const { title, positions, lines, seek } = data;
  if (!lines.some(({ values }) => values.some((value) => value !== null))) return null;
  const named = lines.filter(({ name }) => name);
  const keyed = named.length <= MOST_KEYED;
  const styleOf = (line) => line.style ?? (keyed ? `series${lines.indexOf(line)}` : "one-of-many");
  const box = { left: INSET.left, right: width - INSET.right, top: INSET.top, bottom: height - INSET.bottom };
  const picture = svg("svg", { class: "chart", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": title });
  const [cursor, selection] = [svg("path", { class: "cursor" }), svg("path", { class: "selection" })];
  const reset = button("to zoom-out", () => draw(), words.wholeChart);
  let x, marked, pressed;

  function draw(span) {
    const [from, to] = span ?? [positions[0], positions.at(-1)];
    x = axis(from, to, box.left, box.right, width / 60, data.whole?.positions, data.timed);
    replace(
      picture,
      plot(data, x, box, styleOf),
      caption((box.left + box.right) / 2, height - 4, "middle", data.across),
    );
    picture.append(selection, cursor);
    reset.hidden = !span;
    mark(marked);
  }
  function mark(position) {
    marked = position;
    cursor.setAttribute("d", x.holds(position) ? `M${x.at(position)} ${box.top}V${box.bottom}` : "");
  }
  const pixelOf = ({ clientX }) => {
    const { left, width: shown } = picture.getBoundingClientRect();
    return Math.max(box.left, Math.min(((clientX - left) * width) / shown, box.right));
  };
  const release = () => {
    pressed = undefined;
    selection.setAttribute("d", "");
  };
  picture.addEventListener("pointerdown", (event) => {
    pressed = pixelOf(event);
    picture.setPointerCapture(event.pointerId);
  });
  picture.addEventListener("pointermove", (event) => {
    if (pressed) selection.setAttribute("d", stripe(pressed, pixelOf(event), box));
  });
  picture.addEventListener("pointerup", (event) => {
    if (!pressed) return;
    const ends = [pressed, pixelOf(event)].sort((a, b) => a - b);
    release();
    if (ends[1] - ends[0] >= LEAST_DRAG) draw(ends.map(x.valueAt));
    else seek?.(x.valueAt(ends[0]));
  });
  picture.addEventListener("pointercancel", release);
  draw();

  const key = keyed && named.map((line) => html("span", { class: styleOf(line) }, line.name));
  const heading = html("h3", { title: words.chartKeys }, html("span", {}, !data.untitled && title), reset);
  return Object.assign(html("figure", {}, heading, picture, html("figcaption", {}, key)), { mark });
}

function plot({ positions, lines, stepped, bands = [], marks = [], ends = [], whole, timed }, x, box, styleOf) {
  const { left, right, top, bottom } = box;
  const placed = lines.map((line) => ({ positions, ...line }));
  // The points on either side of a zoomed stretch shape the lines within it.
  const isNear = (along, at) => (along[at + 1] ?? along[at]) >= x.low && (along[at - 1] ?? along[at]) <= x.high;
  const seen = placed.flatMap((line) =>
    line.values.filter((value, at) => value !== null && isNear(line.positions, at)),
  );
  const [low, high] = [Math.min, Math.max].map((pick) => seen.reduce((a, b) => pick(a, b), seen[0] ?? 0));
  const pad = (high - low) / 12 || 1;
  const floor = low && !whole?.values ? Math.max(low - pad, low > 0 ? 0 : -Infinity) : Math.min(low, 0);
  const y = axis(floor, high + pad, bottom, top, 5, whole?.values);
  const pointsOf = (line) => line.values.map((value, at) => value !== null && [x.at(line.positions[at]), y.at(value)]);
  const within = (position) => Math.max(left, Math.min(x.at(position), right));
  const [width, height] = [right - left + 8, bottom - top + 8];
  const clip = { x: left - 4, y: top - 4, width, height, viewBox: `${left - 4} ${top - 4} ${width} ${height}` };
  const side = (at) => (at > right - 50 ? "end" : at < left + 50 ? "start" : "middle");
  // The label of a mark near the start of a band takes the place of the band's.
  const isCrowded = (at) => marks.some(([position]) => x.holds(position) && Math.abs(x.at(position) - at - 20) < 70);
  return [
    bands.map(
      ([from, to, label]) =>
        within(to) > within(from) && [
          svg("path", { class: "band", d: stripe(within(from), within(to), box) }),
          caption(within(from) + 2, isCrowded(within(from)) ? bottom - 8 : top - 6, "start", label, "band-label"),
        ],
    ),
    y.ticks.map((tick) => [
      svg("path", { class: "grid", d: `M${left} ${y.at(tick)}H${right}` }),
      caption(left - 6, y.at(tick) + 4, "end", brief(tick)),
    ]),
    x.ticks.map((tick) => caption(x.at(tick), bottom + 15, "middle", timed ? clock(tick, timed) : brief(tick))),
    ends.map(
      (name, last) => x.holds(positions.at(-last)) && caption(last ? right : left, 11, last ? "end" : "start", name),
    ),
    svg(
      "svg",
      clip,
      placed.map((line, at) => polyline(styleOf(lines[at]), line.name, pointsOf(line), stepped)),
      placed.map((line) => line.dots && dotsOf(pointsOf(line), line.dots)),
    ),
    marks.map(
      ([position, label]) =>
        x.holds(position) && [
          svg("path", { class: "marked", d: `M${x.at(position)} ${top - 2}V${bottom}` }),
          caption(x.at(position), top - 6, side(x.at(position)), label, "mark-label"),
        ],
    ),
  ];
}

/** A scale from values to pixels, with about `count` round values to label. */
function axis(low, high, from, to, count, whole, timed) {
  const span = high - low || 1;
  const power = 10 ** Math.floor(Math.log10(span / count));
  const choices = [...(timed ? HOUR_STEPS : []), ...[1, 2, 5, 10].map((multiple) => multiple * power)];
  const round = choices.find((each) => each * 1.001 >= span / count);
  const step = whole ? Math.max(round, 1) : round;
  const shift = timed ? timed.clockStart : 0;
  const first = Math.ceil((low + shift) / step);
  const tick = (_, n) => +((first + n) * step - shift).toPrecision(12);
  return {
    low,
    high,
    ticks: Array.from({ length: Math.floor((high + shift) / step) - first + 1 }, tick),
    at: (value) => from + ((value - low) / span) * (to - from),
    valueAt: (pixel) => low + ((pixel - from) / (to - from)) * span,
    holds: (value) => value >= low && value <= high,
  };
}

/** A missing point breaks the line: null is never drawn as zero. */
function polyline(style, name, points, stepped) {
  const onTo = ([x, y]) => (stepped ? `H${x}V${y}` : `L${x} ${y}`);
  const moves = points.map((point, at) => (!point ? "" : points[at - 1] ? onTo(point) : `M${point}h0`));
  return svg("path", { class: `line ${style}`, d: moves.join("") }, name && svg("title", {}, name));
}

function dotsOf(points, titles) {
  const dot = ([cx, cy], title) => svg("circle", { cx, cy, r: 3 }, svg("title", {}, title));
  const dots = points.map((point, at) => point && dot(point, titles[at]));
  return dots.length > MOST_DOTS ? dots.at(-1) : dots;
}

/** Each midnight after the first is named by its day. A clock that does not start at midnight has am and pm. */
function clock(hours, { clockStart }) {
  const minutes = Math.round((hours + clockStart) * 60);
  if (minutes && minutes % 1440 === 0) return fill(words.day, { day: minutes / 1440 + 1 });
  const [hour, rest] = [Math.floor(minutes / 60) % 24, `${minutes % 60}`.padStart(2, "0")];
  return clockStart ? `${hour % 12 || 12}:${rest}${hour < 12 ? "am" : "pm"}` : `${hour}:${rest}`;
}

const stripe = (from, to, { top, bottom }) => `M${from} ${top}H${to}V${bottom}H${from}Z`;
const brief = (value) =>
  value.toLocaleString("en", {
    notation: Math.abs(value) >= 1e5 ? "compact" : "standard",
    maximumSignificantDigits: 6,
  });
const caption = (x, y, anchor, text, kind = "") => svg("text", { x, y, "text-anchor": anchor, class: kind }, text);
