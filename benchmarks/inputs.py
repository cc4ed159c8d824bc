"""Made-up outputs of any size. A new seed gives inputs that nothing was tuned to."""

import random
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

SYLLABLES = [c + v for c in "bčdfghjklmnprřsštvzž" for v in "aáeéiíouůy"]
RELATIONS = ["objects of X", "subjects of X", "modifiers of X", "X and/or ...", "X of ..."]


def write_pair(folder: Path, kind: str, headwords: int, length: int, seed: int) -> tuple[Path, Path]:
    """Two plain files with lists of this length, in which about six items in ten are shared."""
    chance = random.Random(seed)
    words = list({"".join(chance.choices(SYLLABLES, k=chance.randint(2, 5))) for _ in range(200_000)})
    words.sort()
    chance.shuffle(words)
    paths = folder / f"{kind}-{headwords}-{length}-a.tsv", folder / f"{kind}-{headwords}-{length}-b.tsv"
    first_columns = {"sketch": "headword\trelation\t", "thesaurus": "headword\t", "terms": ""}[kind]
    with paths[0].open("w", encoding="utf-8") as a, paths[1].open("w", encoding="utf-8") as b:
        for file in a, b:
            file.write(f"{first_columns}item\tscore\n")
        for headword in words[:headwords]:
            starts = {
                "sketch": [f"{headword}\t{name}\t" for name in RELATIONS],
                "thesaurus": [f"{headword}\t"],
            }
            for start in starts.get(kind, [""]):
                ours = chance.sample(words, length)
                theirs = [item if chance.random() < 0.6 else chance.choice(words) for item in ours]
                for file, items in (a, ours), (b, theirs):
                    file.writelines(f"{start}{item}\t{1 - n / length:.5f}\n" for n, item in enumerate(items))
    return paths


def write_systems(folder: Path, count: int, headwords: int, seed: int) -> Iterator[Path]:
    """Write thesauri of which any two share about six items in ten."""
    chance = random.Random(seed)
    for system in range(count):
        rows = [
            f"word{headword}\titem{headword}-{rank}-{'all' if chance.random() < 0.78 else system}\n"
            for headword in range(headwords)
            for rank in range(20)
        ]
        path = folder / f"system-{system + 1}-of-{count}.tsv"
        path.write_text("".join(["headword\titem\n", *rows]), encoding="utf-8")
        yield path


def as_sketch_engine_zip(sketches: Path) -> Path:
    """The same sketches as Sketch Engine exports them: an XML file for each headword."""
    rows = (line.split("\t") for line in sketches.read_text(encoding="utf-8").splitlines()[1:])
    with ZipFile(sketches.with_suffix(".zip"), "w", ZIP_DEFLATED) as archive:
        for headword, entries in groupby(rows, itemgetter(0)):
            relations = "".join(
                f'<gramrel name="{name}">'
                + "".join(f'<coll hits="9" score="{score}">{item}</coll>\n' for *_, item, score in items)
                + "</gramrel>"
                for name, items in groupby(entries, itemgetter(1))
            )
            body = f"<wordsketch><keyword>{headword}</keyword>{relations}</wordsketch>"
            archive.writestr(f"{headword}.xml", f"<export>{body}</export>")
    return sketches.with_suffix(".zip")
