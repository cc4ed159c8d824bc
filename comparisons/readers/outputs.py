"""The files of one upload, read into an output for each system."""

import re
from collections.abc import Sequence
from pathlib import Path

from comparisons.method.output import Kind, OutputContent, RankedList
from comparisons.readers.columns import NAMES
from comparisons.readers.entries import Entries, Key
from comparisons.readers.json_formats import json_layout
from comparisons.readers.layout import Layout, failed_export
from comparisons.readers.leftovers import not_read
from comparisons.readers.mythes import is_mythes, mythes_layout, stated_encoding
from comparisons.readers.parts_of_speech import normalise_pos, split_lemposes
from comparisons.readers.ranking import ranked_lists
from comparisons.readers.study_files import refuse_study_text
from comparisons.readers.tables import table_layouts
from comparisons.readers.vector_files import VectorFile, binary_vectors, text_vectors
from comparisons.readers.xml_formats import xml_layout
from evalsite.core.errors import InputError
from evalsite.core.reading.file_set import File, FileSet, open_file_set
from evalsite.core.reading.options import Progress, Question, ReadOptions, ReadReport, no_progress
from evalsite.core.wording import listed

ONLY_RELATION = "collocates"
"""The name of the relation in a sketch whose file names none."""

PARTS = Question(
    "parts",
    "An earlier file or sheet has this list too. If the columns are right, are they parts of one system's output?",
    {"one": "Yes: join the lists", "systems": "No: each folder, file or sheet is a system"},
)
_A_KIND = {Kind.SKETCH: "word sketches", Kind.THESAURUS: "a thesaurus", Kind.TERMS: "a term list"}
_FAILURE = re.compile(r'^"?(An error occurred.*)', re.MULTILINE)


def read_outputs(
    paths: Sequence[Path],
    kind: Kind | None = None,
    options: ReadOptions | None = None,
    progress: Progress = no_progress,
    *,
    headwords: Sequence[str] = (),
    depth: int | None = None,
) -> tuple[dict[str, OutputContent], ReadReport]:
    """Read files, folders or zips into outputs, by the name in their `system` column, or "" if they have none.

    With no `kind`, the files decide. `headwords` and `depth` say which neighbours to compute from word vectors.
    """
    kind = None if kind is None else Kind(kind)
    vectors: VectorFile | None = None
    # With vectors, the work lies in finding neighbours, not in getting through the file.
    with open_file_set(paths, options, lambda share: None if vectors else progress(share)) as file_set:
        collector = _Collector(file_set, kind)
        for source in file_set.sources:
            source.encoding = stated_encoding(source.start)
            vectors = vectors or binary_vectors(file_set, source)
        for file in () if vectors else file_set.files():
            if vectors := text_vectors(file_set, file, kind):
                break
            collector.add_file(file)
        if not vectors:
            return collector.outputs(), file_set.report
        from comparisons.readers.vectors import thesaurus

        return {"": thesaurus(file_set, vectors, kind, headwords, depth, progress)}, file_set.report


class _Collector:
    """Gathers the lists of each file in turn."""

    def __init__(self, file_set: FileSet, wanted: Kind | None) -> None:
        self.file_set, self.wanted = file_set, wanted
        self.kind, self.first_file = wanted, ""
        self.lists: dict[Key, RankedList] = {}
        self.corpora: dict[str, None] = {}
        self.size = 0

    def add_file(self, file: File) -> None:
        before = self.size, len(self.file_set.report.skipped)
        for layout in self._layouts(file):
            if layout and layout.grid.top:
                self._add_layout(file, layout)
        if before == (self.size, len(self.file_set.report.skipped)):
            self.file_set.skip(file.name, "there are no entries in it. Check that the export is complete")

    def _layouts(self, file: File) -> Sequence[Layout | None]:
        if "An error" in file.head and (failure := _FAILURE.search(file.head, 0, 2000)):
            self.file_set.skip(file.name, failed_export(failure[1]))
            return []
        if not self.file_set.options.columns:
            refuse_study_text(file)
        if is_mythes(file):
            return [mythes_layout(self.file_set, file)]
        if file.syntax == "markup":
            return [xml_layout(self.file_set, file)]
        if file.syntax == "json":
            return [json_layout(self.file_set, file, self.wanted)]
        return table_layouts(self.file_set, self.file_set.grids(file, NAMES), self.wanted)

    def _add_layout(self, file: File, layout: Layout) -> None:
        file_set, grid = self.file_set, layout.grid
        entries = Entries(file_set, grid)
        entries.gather(self.size, len(self.lists))
        self.size += entries.size
        has_headwords, has_relations = (any(key[place] for key in entries.lists) for place in (1, 3))
        kind = self._settle_kind(layout, has_headwords=has_headwords, has_relations=has_relations)
        file_set.found(grid.format)
        self.corpora.update(dict.fromkeys(layout.corpora))
        is_system = file_set.has_answered(PARTS, "systems")
        origin = (grid.sheet or "/".join(file.path[:-1] or file.path)) if is_system else ""
        headword = layout.headword or grid.sheet or file.path[-1]
        if kind is not Kind.TERMS and not (has_headwords or layout.headword):
            file_set.note(f"With no headword given, a file or sheet supplies it: “{headword}”.", once="name")
        for system, ranked in ranked_lists(file_set, entries, unordered=layout.unordered):
            if kind is not Kind.TERMS and not ranked.headword:
                if has_headwords:
                    raise not_read(grid.name, f"“{ranked.items[0][:60]}” has no headword beside it")
                ranked.headword = headword
            if kind is Kind.SKETCH and not ranked.relation:
                ranked.relation = ONLY_RELATION
                file_set.note(f"Items with no relation are read as one relation, “{ONLY_RELATION}”.")
            ranked.pos = normalise_pos(ranked.pos or layout.pos)
            self._keep(system or origin, ranked, grid.name)

    def _settle_kind(self, layout: Layout, *, has_headwords: bool, has_relations: bool) -> Kind:
        """Return the upload's kind, and refuse a table that cannot be of it."""
        kinds = list(layout.kinds) or [Kind.THESAURUS, Kind.SKETCH, Kind.TERMS]
        if has_relations:
            kinds = [Kind.SKETCH]
        elif has_headwords:
            kinds = [kind for kind in kinds if kind is not Kind.TERMS] or [Kind.THESAURUS]
        elif not layout.kinds and not self.file_set.several:
            kinds.reverse()
        if self.kind is None:
            self.kind, self.first_file = kinds[0], layout.grid.name
        if self.kind in kinds:
            return self.kind
        start = f"{layout.grid.name} looks like {_A_KIND[kinds[0]]}"
        if self.wanted:
            raise InputError(f"{start}, not {_A_KIND[self.kind]}. Choose that kind, or another file.")
        raise InputError(f"{start}, but {self.first_file} like {_A_KIND[self.kind]}. Give files of one kind.")

    def _keep(self, system: str, ranked: RankedList, file: str) -> None:
        earlier = self.lists.setdefault((system, ranked.headword, ranked.pos, ranked.relation), ranked)
        if earlier is not ranked:
            if ranked.headword or not set(ranked.items).isdisjoint(earlier.items):
                self.file_set.ask(file, PARTS)
            what = f"the list of “{ranked.headword}”" if ranked.headword else "the term list"
            self.file_set.note(
                f"{file} continues {what}: its items are ranked after the earlier ones.", once="joined"
            )
            _extend(earlier, ranked)

    def outputs(self) -> dict[str, OutputContent]:
        if self.kind is None or not self.lists:
            raise self.file_set.nothing_found("items")
        if len(self.corpora) > 1:
            named = listed([name[:80] for name in self.corpora], 5)
            self.file_set.note(
                f"The files name {len(self.corpora):,} different corpora ({named}). "
                "Check that they all come from one system."
            )
        if lemposes := split_lemposes({ranked.headword for ranked in self.lists.values() if not ranked.pos}):
            lists, self.lists = self.lists, {}
            for (system, *_), ranked in lists.items():
                if not ranked.pos:
                    ranked.headword, ranked.pos = lemposes.get(ranked.headword, (ranked.headword, ""))
                self._keep(system, ranked, "Another file")
        outputs: dict[str, OutputContent] = {}
        for (system, *_), ranked in self.lists.items():
            if system not in outputs:
                outputs[system] = OutputContent(self.kind, [], list(self.corpora))
            outputs[system].lists.append(ranked)
        return outputs


def _extend(ranked: RankedList, more: RankedList) -> None:
    """Append one list to another, keeping the columns beside the items parallel."""
    if ranked.lemmas or more.lemmas:
        ranked.lemmas = ranked.lemmas or list(ranked.items)
        ranked.lemmas += more.lemmas or more.items
    for name, blank in (("scores", None), ("frequencies", None), ("examples", "")):
        own, added = getattr(ranked, name), getattr(more, name)
        if own or added:
            own += [blank] * (len(ranked.items) - len(own)) + (added or [blank] * len(more.items))
    ranked.items += more.items
