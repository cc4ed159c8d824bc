"""The evaluator's page in Chromium: its weight, how soon it is usable, and how fast it turns."""

import shutil
from collections.abc import Iterator
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.figure import Figure
from benchmarks.saves import started_paths
from benchmarks.study import api_client
from tests.stack import Stack

LOADS = 7
TURNS = 45

# Both times end when the frame that shows the buttons has been drawn.
AFTER_FRAME = "const drawn = () => new Promise((go) => requestAnimationFrame(() => setTimeout(go)));"
WATCH = f"""{AFTER_FRAME}
window.usable = new Promise((resolve) => new MutationObserver((_, observer) => {{
  if (!document.querySelector(location.pathname === "/healthz" ? "body" : ".vote")) return;
  observer.disconnect();
  drawn().then(() => resolve(performance.now()));
}}).observe(document, {{ childList: true, subtree: true }}));"""
TURN = f"""async () => {{ {AFTER_FRAME}
  const before = document.querySelector("h1").textContent, start = performance.now();
  document.getElementById("next").click();
  await drawn();
  if (!document.querySelector(".vote") || document.querySelector("h1").textContent === before) throw "no new page";
  return performance.now() - start;
}}"""
SIZES = "performance.getEntries().filter((each) => 'transferSize' in each).map((each) => each.transferSize)"


def measure(site: Stack, label: str, seed: int) -> Iterator[Figure]:
    site.serve()
    api_client(site)  # Waits until the worker has finished starting.
    (path,), _ = started_paths(site, seed, 1)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        loads = {"/healthz": [], path: []}
        for each in [*loads] * LOADS:
            for earlier in browser.contexts:
                earlier.close()
            tab = browser.new_context().new_page()
            tab.add_init_script(WATCH)
            tab.wait_for_timeout(500)
            tab.goto(site.url + each, wait_until="networkidle")
            loads[each].append(tab.evaluate("usable"))
        sizes, turns = tab.evaluate(SIZES), []
        for _ in range(TURNS):
            turns.append(tab.evaluate(TURN))
            tab.wait_for_timeout(550)  # Any sooner is a double tap.
    yield Figure("Evaluator's first page, cold", sum(sizes) / 1000, "kB", at_most=13)
    yield Figure("… requests", len(sizes), at_most=1)
    yield Figure("… usable after", median(loads[path]), "ms", at_most=65)
    yield Figure("… a page of one line, in the same run", median(loads["/healthz"]), "ms")
    yield Figure("Next page", median(turns), "ms", at_most=20)
