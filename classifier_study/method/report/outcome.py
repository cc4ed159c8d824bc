"""A finished study, and the files that it gives."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from classifier_study.method.cost import Prices, costs_at
from classifier_study.method.report import documents, passages, tables
from classifier_study.method.report.catalogue import FIGURE_FORMATS, FIGURES, TABLES
from classifier_study.method.report.drawing import cores, draw_all
from classifier_study.method.results import Report, TopicResult
from evalsite.core.writing.tables import Table, write_table


@dataclass(frozen=True)
class Outcome:
    report: Report
    results: list[TopicResult]
    loaders: documents.Loaders
    prices: Prices | None = None

    def with_prices(self, prices: Prices) -> Outcome:
        """Give the same outcome with a table of costs among its files."""
        prices.check(self.report.assessors)
        return replace(self, prices=prices)

    def nameless(self) -> Outcome:
        """Drop the topics' names, for a public figure. A name can come from a label's cell or a file's name."""
        return replace(self, results=[replace(each, topic="") for each in self.results])

    def table(self, name: str) -> Table:
        """Make one of `TABLES`. That of costs is empty until there are prices."""
        every = (
            tables.experiments_table(self.report),
            tables.topics_table(self.results),
            tables.assessors_table(self.results),
            tables.curves_table(self.results),
            tables.recheck_curves_table(self.results),
            tables.costs_table(costs_at(self.report, self.prices)),
            tables.excluded_table(self.report),
            documents.recheck_table(self.loaders),
            documents.disputes_table(self.loaders),
            documents.margins_table(self.loaders),
        )
        return {table.name: table for table in every}[name]

    def passage(self, name: str) -> str:
        """Write "methods.txt" or "table.tex"."""
        return passages.WRITERS[name](self.report)

    def figure(self, key: str, format: str) -> bytes:
        """Draw one of the report's figures, as svg, pdf or png."""
        from classifier_study.method.report.figures import pictures

        return pictures(key, self.report, self.results, [format])[0]

    def summary(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self.report)) + b"\n"

    def files(self, painter: Executor | None = None) -> Iterator[tuple[str, Iterable[bytes]]]:
        """Yield the name and content of every file. A `drawing.painter` draws while the tables are written."""
        drawn = painter.submit(draw_all, self.report, self.results, cores()) if painter else None
        yield "summary.json", [self.summary()]
        for name in passages.WRITERS:
            yield name, [self.passage(name).encode()]
        for name in TABLES:
            if self.prices or name != "costs":
                yield f"{name}.csv", write_table(self.table(name), "csv")
        for name, picture in (drawn.result() if drawn else draw_all(self.report, self.results)).items():
            yield name, [picture]

    def save(self, folder: str | Path, painter: Executor | None = None) -> None:
        """Write every file. An earlier study's figures and costs in the folder go, lest they pass for this one's."""
        folder = Path(folder)
        folder.mkdir(parents=True, exist_ok=True)
        for name in ("costs.csv", *(f"{name}.{it}" for name in FIGURES.values() for it in FIGURE_FORMATS)):
            (folder / name).unlink(missing_ok=True)
        for name, blocks in self.files(painter):
            with (folder / name).open("wb") as file:
                file.writelines(blocks)
