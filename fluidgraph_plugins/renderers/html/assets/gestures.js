// Moving the map and pointing at it, by mouse, touch or keyboard.

const CLICK_SLACK = 5;
const KEY_STEP = 60;
export const ZOOM_STEP = 1.6;

/** `hover` is given a point of the stage, or nothing once the pointer leaves or drags; `click` is given a point. */
export function listenToGestures(map, { hover, click }) {
  const { stage, canvas } = map;
  const pressed = new Map();
  let travelled = 0;
  const isOnMap = ({ target }) => target === canvas || target === stage;
  const pointOf = ({ clientX, clientY }) => {
    const { left, top } = stage.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  };

  stage.addEventListener("pointerdown", (event) => {
    if (!isOnMap(event) || event.button) return;
    stage.setPointerCapture(event.pointerId);
    travelled = pressed.size ? Infinity : 0;
    pressed.set(event.pointerId, pointOf(event));
  });
  stage.addEventListener("pointermove", (event) => {
    const [from, to] = [pressed.get(event.pointerId), pointOf(event)];
    hover(!from && isOnMap(event) && event.pointerType !== "touch" ? to : undefined);
    if (!from) return;
    const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
    const otherFinger = [...pressed.values()].find((point) => point !== from);
    pressed.set(event.pointerId, to);
    travelled += apart(from, to);
    if (otherFinger) map.zoom(apart(to, otherFinger) / (apart(from, otherFinger) || 1), otherFinger.x, otherFinger.y);
    else if (travelled > CLICK_SLACK) map.pan(to.x - from.x, to.y - from.y);
  });
  stage.addEventListener("pointerup", (event) => {
    if (pressed.delete(event.pointerId) && travelled <= CLICK_SLACK) click(pointOf(event));
  });
  stage.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  // One finger scrolls the page up and down. Two belong to the map.
  const keepTwoFingers = (event) => event.touches.length > 1 && event.preventDefault();
  stage.addEventListener("touchmove", keepTwoFingers, { passive: false });
  stage.addEventListener("pointerleave", () => hover());
  stage.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
      const { x, y } = pointOf(event);
      hover();
      map.zoom(Math.exp(-pixels / 400), x, y);
    },
    { passive: false },
  );

  const keys = {
    ArrowLeft: () => map.pan(KEY_STEP, 0),
    ArrowRight: () => map.pan(-KEY_STEP, 0),
    ArrowUp: () => map.pan(0, KEY_STEP),
    ArrowDown: () => map.pan(0, -KEY_STEP),
    "+": () => map.zoomOnChoice(ZOOM_STEP),
    "=": () => map.zoomOnChoice(ZOOM_STEP),
    "-": () => map.zoomOnChoice(1 / ZOOM_STEP),
    0: () => map.fit(),
  };
  canvas.addEventListener("keydown", (event) => {
    if (!(event.key in keys) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  });
}
