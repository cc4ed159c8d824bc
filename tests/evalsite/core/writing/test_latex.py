from evalsite.core.writing.latex import escape, math, table
from tests.evalsite.core.writing.typesetting import compile_latex

LONG = [
    "the large web corpus with the standard sketch grammar " * 2,
    "W" * 100,
    "en_ten_ten13/" * 8,
    "тезаурус" * 4,
]


def test_every_latin_greek_and_cyrillic_character_compiles(tmp_path):
    text = "".join(map(chr, [*range(0x500), *range(0x1E00, 0x2070)]))
    compile_latex(
        tmp_path, "\n\n".join(escape(text[at : at + 16]) for at in range(0, len(text), 16)), fits=False
    )


def test_long_names_wrap_and_nothing_runs_off_the_page(tmp_path):
    numbers = [math(-1234567), math(0.5, 2, signed=True), math(None)]
    tables = [
        table(
            ["Name"] * names + ["Score", "Rating", "Rank"],
            [[escape(name)] * names + numbers],
            title="Made up",
            caption=f"The score of {escape(name)} less that of {escape(name)}.",
            label=f"{number}-{names}",
            names=names,
        )
        for number, name in enumerate(LONG)
        for names in (1, 2)
    ]
    compile_latex(tmp_path, "".join(tables))


def test_short_names_keep_their_natural_width():
    found = table(["Name", "Score"], [[escape("a_b"), math(-1200)]], title="T", caption="C", label="l")
    assert "{tabular}{lr}" in found
    assert r"{a\_b} & $-1{,}200$ \\" in found
