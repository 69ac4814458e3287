"""One way to read and work a page, in Chromium and in Firefox."""

import base64
import json
import time

_SETTLED = "await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));"
_HELPERS = """
const all = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
const said = (element) => (element.innerText ?? element.textContent).replace(/\\s+/g, " ").trim();
const { explorer, view } = window.report;
const { scene, frame } = explorer.map;
const ids = view?.network.ids;
"""


class Reader:
    """A subclass has `_load(url)`, `_run(body)` of an async function, `_move(x, y)`, `drag(points)` and `pdf()`."""

    def open(self, path, address=""):
        self._load("about:blank")
        self._load(f"{path.as_uri()}#{address}")
        deadline = time.monotonic() + 60
        while not self._run("return document.body.classList.contains('ready')"):
            assert time.monotonic() < deadline, "the page never started"
            time.sleep(0.02)
        return self

    def get(self, expression):
        return self._run(f"{_SETTLED}{_HELPERS}return {expression}")

    def texts(self, selector):
        return self.get(f"all({json.dumps(selector)}).map(said)")

    def text(self, selector):
        return " ".join(self.texts(selector))

    def click(self, selector, text=""):
        """With the mouse, on the first that starts with the text."""
        found = f"all({json.dumps(selector)}).find((each) => said(each).startsWith({json.dumps(text)}))"
        self.get(f"{found}.scrollIntoView({{ block: 'center' }})")
        box = self.get(f"{found}.getBoundingClientRect().toJSON()")
        self.drag([(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)])

    def click_on_map(self, id=None):
        """Without an id, on the background."""
        self.drag([self._on_map(id)])

    def hover_on_map(self, id):
        self._move(*self._on_map(id))

    def _on_map(self, id):
        self.get("scrollTo(0, 0)")
        at = self.get(f"frame.place(ids.indexOf({json.dumps(id)}))") if id else {"x": 20, "y": 90}
        box = self.get("explorer.stage.getBoundingClientRect().toJSON()")
        return box["x"] + at["x"], box["y"] + at["y"]

    def set(self, selector, value):
        target = f"document.querySelector({json.dumps(selector)})"
        events = "['input', 'change'].map((name) => each.dispatchEvent(new Event(name, { bubbles: true })))"
        self.get(f"((each) => {{ each.value = {json.dumps(value)}; {events} }})({target})")

    def marked(self, *marks):
        """The ids of the elements that the map draws with one of the marks."""
        drawn = "[scene.lines[at], scene.symbols[at], ...scene.halos.filter(([each]) => each === at).map((h) => h[1])]"
        return set(self.get(f"ids.filter((_, at) => {drawn}.some((mark) => {json.dumps(marks)}.includes(mark)))"))

    def named(self):
        """The ids that have a label on the map."""
        return set(self.get("frame.labels.map(({ element }) => ids[element])"))

    def listed(self):
        """By name, the note of each entry of the panel."""
        return dict(self.get("all('#panel .choice').map((each) => [...each.children].slice(1).map(said))"))


class ChromiumReader(Reader):
    def __init__(self, page):
        self._page = page

    def _load(self, url):
        self._page.goto(url)

    def _run(self, body):
        return self._page.evaluate(f"async () => {{ {body} }}")

    def _move(self, x, y):
        self._page.mouse.move(x, y)

    def drag(self, points):
        self._page.mouse.move(*points[0])
        self._page.mouse.down()
        for point in points[1:]:
            self._page.mouse.move(*point)
        self._page.mouse.up()

    def pdf(self):
        return self._page.pdf(format="A4")


class FirefoxReader(Reader):
    def __init__(self, firefox):
        self._firefox = firefox
        firefox.call("SetWindowRect", width=1280, height=1000)

    def _load(self, url):
        self._firefox.call("Navigate", url=url)

    def _run(self, body):
        return self._firefox.call("ExecuteScript", script=f"return (async () => {{ {body} }})()", args=[])

    def _move(self, x, y):
        self._point([{"type": "pointerMove", "x": round(x), "y": round(y)}])

    def drag(self, points):
        first, *others = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in points)
        self._point([first, {"type": "pointerDown", "button": 0}, *others, {"type": "pointerUp", "button": 0}])

    def _point(self, actions):
        self._firefox.call("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": actions}])

    def pdf(self):
        return base64.b64decode(self._firefox.call("Print", page={"width": 21.0, "height": 29.7}))
