"""A finished study, and the files that it gives."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from classifier_study.method.report import tables
from classifier_study.method.results import FIGURE_FORMATS, FIGURES, TABLES, Report, TopicResult
from evalsite.core.writing.tables import Table, write_table

if TYPE_CHECKING:
    from classifier_study.method.experiments.rankings import Rankings


@dataclass(frozen=True)
class Outcome:
    report: Report
    results: list[TopicResult]
    rankings: Callable[[], Iterable[tuple[str, "Rankings"]]]
    """Gives each topic's name and margins in turn."""

    def table(self, name: str) -> Table:
        """One of `TABLES`."""
        every = (
            tables.experiments_table(self.report),
            tables.topics_table(self.results),
            tables.assessors_table(self.results),
            tables.curves_table(self.results),
            tables.excluded_table(self.report),
            tables.margins_table(self.rankings()),
        )
        return {table.name: table for table in every}[name]

    def figure(self, key: str, format: str) -> bytes:
        """One of `report.figures`, as svg, pdf or png."""
        return self._renderer(key)(format)

    def _renderer(self, key: str) -> Callable[[str], bytes]:
        from classifier_study.method.report.figures import draw
        from evalsite.core.writing.figures import render

        return partial(render, draw(key, self.report, self.results))

    def summary(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self.report)) + b"\n"

    def files(self) -> Iterator[tuple[str, Iterable[bytes]]]:
        """The name and content of every file, each made when its turn comes."""
        yield "summary.json", [self.summary()]
        for name in TABLES:
            yield f"{name}.csv", write_table(self.table(name), "csv")
        for key, name in self.report.figures.items():
            render = self._renderer(key)
            for format in FIGURE_FORMATS:
                yield f"{name}.{format}", [render(format)]

    def save(self, folder: str | Path) -> None:
        """Write every file. An earlier study's figures in the folder go, lest they pass for this one's."""
        folder = Path(folder)
        folder.mkdir(parents=True, exist_ok=True)
        for name in FIGURES.values():
            for format in FIGURE_FORMATS:
                (folder / f"{name}.{format}").unlink(missing_ok=True)
        for name, blocks in self.files():
            with (folder / name).open("wb") as file:
                file.writelines(blocks)
