"""The app in a real browser: from a click to the drawn answer, and the frames of a drag."""

import shutil
import statistics
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil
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
# The worst start may follow, and must not be counted with the first answer.
_FIRST_LOOKS_ONLY = """const sent = fetch;
fetch = (to, how) => (/"isolate".*"first_look":false/.test(how.body) ? new Promise(() => {}) : sent(to, how));"""


class _App:
    def __init__(self, page: Page, server: int, cpu_time: bool) -> None:
        self.page, self._server, self._cpu_time = page, psutil.Process(server), cpu_time
        self._session = page.context.new_cdp_session(page)
        self._session.send("Performance.enable", {"timeDomain": "threadTicks" if cpu_time else "timeTicks"})

    def click_seconds(self, pipe: str) -> float:
        page = self.page
        page.fill("#search", f"link:{pipe}")
        page.press("#search", "Enter")
        page.evaluate(_TIME_NEXT_CLICK)
        take_out = page.get_by_role("button", name="Take this out")
        take_out.hover()
        page.wait_for_timeout(300)
        before = self._processor_seconds()
        page.mouse.down()
        page.mouse.up()
        elapsed, used = float(page.evaluate("taken")) / 1000, self._processor_seconds() - before
        page.get_by_role("button", name="Start again").click()
        page.wait_for_selector(_READY)
        return used if self._cpu_time else elapsed

    def frame_milliseconds(self) -> float:
        mouse = self.page.mouse
        self.page.hover("#stage")
        self.page.wait_for_timeout(1000)
        mouse.down()
        before = self._busy_seconds()
        mouse.move(900, 600, steps=_MOVES)
        return 1000 * (self._busy_seconds() - before) / _MOVES

    def _busy_seconds(self) -> float:
        """The browser's own count of the time that the page has worked."""
        metrics = self._session.send("Performance.getMetrics")["metrics"]
        return float(next(each["value"] for each in metrics if each["name"] == "TaskDuration"))

    def _processor_seconds(self) -> float:
        return self._busy_seconds() + float(sum(self._server.cpu_times()[:2]))


@contextmanager
def _opened(path: Path, chromium: str, cpu_time: bool) -> Iterator[_App]:
    command = [str(FLUIDGRAPH), "serve", str(path), "--min-pressure", MIN_PRESSURE, "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])
                page = browser.new_page(viewport={"width": 1440, "height": 900})
                page.set_default_timeout(300_000)
                page.add_init_script(_FIRST_LOOKS_ONLY)
                page.goto(server.stdout.readline() if server.stdout else "")
                page.wait_for_selector(_READY)
                yield _App(page, server.pid, cpu_time)
        finally:
            server.terminate()


def tables(bench: Bench) -> Iterator[Table]:
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        return
    rows = []
    for path in bench.public("ctown", "net6"):
        pipes = [link.id for link in load(path).links if link.type == "pipe" and link.state != "closed"]
        with _opened(path, chromium, bench.cpu_time) as app:
            first, *later = map(app.click_seconds, spread(pipes, _CLICKS))
        target = Target(most=0.3 if path.stem == "ctown" else 1)
        rows.append((path.stem, f"{first:.2f} s", f"{max(later):.2f} s", *target.judge(statistics.median(later), " s")))
    yield Table("From a click to the drawn answer for one start", ("Network", "First", "Slowest later", *JUDGED), rows)
    frames = []
    for path in bench.public("bwsn2"):
        with _opened(path, chromium, bench.cpu_time) as app:
            frames.append((path.stem, *Target(most=16).judge(app.frame_milliseconds(), " ms")))
    yield Table("The page's work for each frame of a drag", ("Network", *JUDGED), frames)
