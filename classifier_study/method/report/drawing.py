"""Drawing all of a study's figures, on spare cores if a command has set them aside.

Loading matplotlib and writing 24 pictures is more than half the work of a small study.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial

from classifier_study.method.report.catalogue import FIGURE_FORMATS, FIGURES, figures_of
from classifier_study.method.results import Report, TopicResult


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def painter(workers: int | None = None) -> Iterator[Executor | None]:
    """Start a process that loads matplotlib while the caller reads and trains. Pass it to `Outcome.save`.

    Enter before starting any thread. Gives None with one worker, and off Linux, where forking is not safe.
    """
    if sys.platform != "linux" or (workers or cores()) < 2:
        yield None
        return
    with _forked(1) as pool:
        pool.submit(_load)
        yield pool


def draw_all(report: Report, results: list[TopicResult], processes: int = 1) -> dict[str, bytes]:
    """Draw every figure in every format, by file name."""
    from classifier_study.method.report.figures import pictures

    keys, draw = figures_of(report), partial(pictures, report=report, results=results, formats=FIGURE_FORMATS)
    if processes > 1:
        with _forked(min(processes, len(keys))) as pool:
            drawn = list(pool.map(draw, keys))
    else:
        drawn = list(map(draw, keys))
    return {
        f"{FIGURES[key]}.{format}": picture
        for key, each in zip(keys, drawn, strict=True)
        for format, picture in zip(FIGURE_FORMATS, each, strict=True)
    }


def _forked(processes: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(processes, multiprocessing.get_context("fork"), initializer=_follow_parent)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end if the parent is killed, which a pool's processes do not by themselves."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()


def _load() -> None:
    """Write a figure in each format, which loads the code and the font for it."""
    from evalsite.core.writing.figures import new_figure, render

    with new_figure(1, 1, margins=(0.4, 0.4, 0, 0)) as (figure, _):
        for format in FIGURE_FORMATS:
            render(figure, format)
