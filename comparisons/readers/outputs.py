"""The files of one upload, read into an output for each system."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from comparisons.method.output import Kind, OutputContent, RankedList
from comparisons.readers.columns import NAMES
from comparisons.readers.entries import LISTS, Key, Room, gather
from comparisons.readers.json_formats import json_layout
from comparisons.readers.layout import FailedExportError, Layout
from comparisons.readers.leftovers import not_read, refuse_structure
from comparisons.readers.mythes import is_mythes, mythes_layout, stated_encoding
from comparisons.readers.parts_of_speech import normalise_pos, split_lemposes
from comparisons.readers.ranking import ranked_lists
from comparisons.readers.study_files import refuse_study_text
from comparisons.readers.tables import table_layouts
from comparisons.readers.vector_files import VectorFile, binary_vectors, text_vectors
from comparisons.readers.xml_formats import xml_layout
from evalsite.core import limits
from evalsite.core.errors import InputError
from evalsite.core.reading.file_set import File, FileSet, open_file_set
from evalsite.core.reading.options import Progress, Question, ReadOptions, ReadReport, no_progress
from evalsite.core.wording import listed

ONLY_RELATION = "collocates"
"""The name of the relation in a sketch whose file names none."""

PARTS = Question(
    "parts",
    "This repeats a list that an earlier file or sheet has. Are they parts of one system's output?",
    {"one": "Yes: join the lists", "systems": "No: each folder, file or sheet is a system"},
)
_A_KIND = {Kind.SKETCH: "word sketches", Kind.THESAURUS: "a thesaurus", Kind.TERMS: "a term list"}
_FAILURE = re.compile(r'^"?(An error occurred.*)', re.MULTILINE)


def read_output(
    paths: Sequence[Path],
    kind: Kind | None = None,
    options: ReadOptions | None = None,
    progress: Progress = no_progress,
) -> tuple[OutputContent, ReadReport]:
    """Read files, folders or zips as one system's output, and refuse them if they hold several."""
    outputs, report = read_outputs(paths, kind, options, progress)
    if len(outputs) > 1:
        raise InputError(f"{paths[0].name} holds several systems, {listed(list(outputs))}. Give one.")
    return next(iter(outputs.values())), report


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
        _check_vectors(file_set, vectors.name, kind)
        from comparisons.readers.vectors import thesaurus

        return {"": thesaurus(file_set, vectors, headwords, depth, progress)}, file_set.report


def _check_vectors(file_set: FileSet, name: str, kind: Kind | None) -> None:
    if file_set.several:
        raise InputError(f"{name} holds word vectors, which are a whole system. Give it with no other file.")
    if kind not in (None, Kind.THESAURUS):
        raise InputError(
            f"{name} holds word vectors, which make a thesaurus. Choose that kind, or another file."
        )


class _Collector:
    """Gathers the lists of each file in turn."""

    def __init__(self, file_set: FileSet, wanted: Kind | None) -> None:
        self.file_set, self.wanted = file_set, wanted
        self.kind, self.first_file = wanted, ""
        self.lists: dict[Key, RankedList] = {}
        self.corpora: dict[str, None] = {}
        self.size = 0

    def add_file(self, file: File) -> None:
        size, skipped = self.size, len(self.file_set.report.skipped)
        try:
            for layout in self._layouts(file):
                if layout and layout.grid.top:
                    self._add_layout(file, layout)
        except FailedExportError as failure:
            self.file_set.skip_file(file.name, str(failure))
        if self.size == size and len(self.file_set.report.skipped) == skipped:
            self.file_set.skip_file(
                file.name, "there are no entries in it. Check that the export is complete"
            )

    def _layouts(self, file: File) -> Iterator[Layout | None]:
        if "An error" in file.head and (failure := _FAILURE.search(file.head, 0, 2000)):
            raise FailedExportError(failure[1])
        if file.syntax != "workbook" and not self.file_set.options.columns:
            refuse_study_text(file)
        if is_mythes(file):
            yield mythes_layout(self.file_set, file)
        elif file.syntax == "markup":
            yield xml_layout(self.file_set, file)
        elif file.syntax in ("json", "json lines"):
            yield json_layout(self.file_set, file, self.wanted)
        else:
            yield from table_layouts(self.file_set, list(self.file_set.grids(file, NAMES)), self.wanted)

    def _add_layout(self, file: File, layout: Layout) -> None:
        for role in layout.by_shape:
            refuse_structure(layout.grid.name, role, layout.sample(role))
        kind = self._settle_kind(layout)
        room = Room(limits.OUTPUT_ENTRIES - self.size, LISTS - len(self.lists))
        entries = gather(self.file_set, layout, room)
        self.size += len(entries.list_numbers)
        if entries.list_numbers:
            self.file_set.found(layout.format)
            self.corpora.update(dict.fromkeys(layout.corpora))
        origin = ""
        if self.file_set.options.answers.get(PARTS.key) == "systems":
            self.file_set.offer(PARTS)
            origin = layout.grid.sheet or "/".join(file.path[:-1] or file.path)
        for system, ranked in ranked_lists(self.file_set, layout, entries):
            self._check_fits(layout, kind, ranked)
            if kind is not Kind.TERMS and not ranked.headword:
                if layout.sample("headword"):
                    raise not_read(layout.grid.name, f"“{ranked.items[0][:60]}” has no headword beside it")
                ranked.headword = layout.headword or self._named_after(layout.grid.sheet or file.stem)
            if kind is Kind.SKETCH and not ranked.relation:
                ranked.relation = ONLY_RELATION
                self.file_set.note(f"Items with no relation are read as one relation, “{ONLY_RELATION}”.")
            ranked.pos = normalise_pos(ranked.pos or layout.pos)
            self._keep(system or origin, ranked, layout.grid.name)

    def _named_after(self, name: str) -> str:
        self.file_set.note(
            f"Where no headword is given, the file or sheet supplies it, as in “{name}”.", once="name"
        )
        return name

    def _settle_kind(self, layout: Layout) -> Kind:
        looks, could_be = self._possible_kinds(layout)
        if self.kind is None:
            self.kind, self.first_file = looks, layout.grid.name
        if self.kind not in could_be:
            raise self._wrong_kind(layout, looks, self.kind)
        return self.kind

    def _possible_kinds(self, layout: Layout) -> tuple[Kind, set[Kind]]:
        """Return what the file looks like, and all that it could be read as."""
        filled = {role for role in ("headword", "relation") if layout.sample(role)}
        if "relation" in filled:
            return Kind.SKETCH, {Kind.SKETCH}
        if layout.kind is Kind.SKETCH and "headword" in filled:
            return Kind.SKETCH, {Kind.SKETCH, Kind.THESAURUS}
        if layout.kind is Kind.TERMS and layout.format == "Table" and self.file_set.several:
            return Kind.TERMS, set(Kind)  # A file for each headword may well head its items "term".
        if layout.kind:
            return layout.kind, {layout.kind}
        if "headword" in filled:
            return Kind.THESAURUS, {Kind.THESAURUS, Kind.SKETCH}
        if "headword" in layout.roles:
            return Kind.TERMS, {Kind.TERMS}
        return Kind.THESAURUS if self.file_set.several else Kind.TERMS, set(Kind)

    def _check_fits(self, layout: Layout, kind: Kind, ranked: RankedList) -> None:
        """Refuse a list that belies the kind, which was judged by the top of the file."""
        if ranked.relation and kind is not Kind.SKETCH:
            raise self._wrong_kind(layout, Kind.SKETCH, kind)
        if ranked.headword and kind is Kind.TERMS:
            raise self._wrong_kind(layout, Kind.THESAURUS, kind)

    def _wrong_kind(self, layout: Layout, looks: Kind, kind: Kind) -> InputError:
        start = f"{layout.grid.name} looks like {_A_KIND[looks]}"
        if self.wanted:
            return InputError(f"{start}, not {_A_KIND[kind]}. Choose that kind, or another file.")
        return InputError(f"{start}, but {self.first_file} like {_A_KIND[kind]}. Give files of one kind.")

    def _keep(self, system: str, ranked: RankedList, file: str) -> None:
        earlier = self.lists.setdefault((system, ranked.headword, ranked.pos, ranked.relation), ranked)
        if earlier is not ranked:
            if not set(ranked.items).isdisjoint(earlier.items):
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
