"""The app in a real browser: from a click to the drawn answer, and the frames of a drag."""

import shutil
import statistics
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.bench import FLUIDGRAPH, Bench
from benchmarks.networks import MIN_PRESSURE
from benchmarks.sampling import spread
from benchmarks.tables import JUDGED, Table, Target
from fluidgraph_core import load

_CLICKS, _MOVES = 9, 60
_READY = "body[data-state=ready]"
# From the click until the frame in which the first answer is painted.
_TIME_NEXT_CLICK = """() => { window.taken = new Promise((done) => {
    addEventListener("pointerup", ({ timeStamp }) => {
        new MutationObserver((changes, observer) => {
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => done(performance.now() - timeStamp)));
        }).observe(document.querySelector("#lead"), { childList: true });
    }, { once: true, capture: true });
}); }"""


@contextmanager
def _opened(path: Path, chromium: str) -> Iterator[Page]:
    command = [str(FLUIDGRAPH), "serve", str(path), "--min-pressure", MIN_PRESSURE, "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])
                page = browser.new_page(viewport={"width": 1440, "height": 900})
                page.set_default_timeout(300_000)
                page.goto(server.stdout.readline() if server.stdout else "")
                page.wait_for_selector(_READY)
                yield page
        finally:
            server.terminate()


def _middle(page: Page) -> tuple[float, float]:
    page.wait_for_timeout(300)
    box = page.locator("#stage").bounding_box()
    return (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) if box else (0, 0)


def _click_seconds(page: Page, pipes: list[str]) -> Iterator[float]:
    for pipe in pipes:
        page.fill("#search", f"link:{pipe}")
        page.press("#search", "Enter")
        page.evaluate(_TIME_NEXT_CLICK)
        page.get_by_role("button", name="Take this out").click()
        yield page.evaluate("taken") / 1000
        page.get_by_role("button", name="Start again").click()
        page.wait_for_selector(_READY)


def _frame_milliseconds(page: Page) -> float:
    """The browser's own count of the time that the page was busy, over the moves of a drag."""
    (x, y), session = _middle(page), page.context.new_cdp_session(page)
    session.send("Performance.enable")

    def busy() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return float(next(each["value"] for each in metrics if each["name"] == "TaskDuration"))

    page.mouse.move(x, y)
    page.mouse.down()
    before = busy()
    page.mouse.move(x + 3 * _MOVES, y + _MOVES, steps=_MOVES)
    return 1000 * (busy() - before) / _MOVES


def tables(bench: Bench) -> Iterator[Table]:
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        return
    rows = []
    for path in bench.public("ctown", "net6"):
        pipes = [link.id for link in load(path).links if link.type == "pipe" and link.state != "closed"]
        with _opened(path, chromium) as page:
            first, *later = _click_seconds(page, list(spread(pipes, _CLICKS)))
        target = Target(most=0.3 if path.stem == "ctown" else 1)
        rows.append((path.stem, f"{first:.2f} s", f"{max(later):.2f} s", *target.judge(statistics.median(later), " s")))
    yield Table("From a click to the drawn answer for one start", ("Network", "First", "Slowest later", *JUDGED), rows)
    frames = []
    for path in bench.public("bwsn2"):
        with _opened(path, chromium) as page:
            frames.append((path.stem, *Target(most=16).judge(_frame_milliseconds(page), " ms")))
    yield Table("The page's work for each frame of a drag", ("Network", *JUDGED), frames)
