"""The options of `evalsite study`, and the settings that they give."""

from argparse import ArgumentParser
from dataclasses import fields
from typing import Any

from classifier_study.method.cost import Prices
from classifier_study.method.settings import CLASSIFIERS, DESIGNS, NUMBERS, STEMMERS, Settings
from classifier_study.readers.shared_files import shared_options
from evalsite.core.errors import InputError
from evalsite.core.reading.options import ReadOptions
from evalsite.workspace.commands import pair, read_options


def add_settings(parser: ArgumentParser) -> None:
    """Add an option for each field of `Settings`."""
    group, defaults = parser.add_argument_group("set-up"), Settings("")
    many: dict[str, Any] = {"nargs": "+", "action": "extend"}
    group.add_argument("--leave-out", **many, metavar="NAME", help="assessors to ignore")
    group.add_argument(
        "--merge",
        **many,
        type=pair,
        default=[],
        metavar="NAME=PATTERN",
        help="merge assessors by majority under a new name, as in crowd='worker*' or team=ann,bo,cy",
    )
    relevant = group.add_mutually_exclusive_group()
    relevant.add_argument("--relevant-from", type=float, metavar="GRADE", help="the lowest (default: 1)")
    relevant.add_argument(
        "--relevant",
        **many,
        dest="relevant_labels",
        metavar="LABEL",
        help="exactly these labels are relevant",
    )
    relevant.add_argument(
        "--classes-as-topics", action="store_true", help="the labels are classes: make a topic of each"
    )
    group.add_argument(
        "--not-judged", **many, dest="unjudged_labels", metavar="LABEL", help="these labels are no judgment"
    )
    unjudged = group.add_mutually_exclusive_group()
    for meaning in ("irrelevant", "unknown"):
        unjudged.add_argument(
            f"--unjudged-{meaning}",
            action="store_const",
            const=meaning,
            dest="unjudged",
            help=f"a document that an assessor did not judge is {meaning}",
        )
    designs = "; ".join(f"{name}: {text.lower()}" for name, text in DESIGNS.items())
    group.add_argument("--design", choices=DESIGNS, default=defaults.design, help=designs)
    group.add_argument("--stemmer", default=defaults.stemmer, metavar="NAME", help=", ".join(STEMMERS))
    group.add_argument(
        "--classifier",
        choices=CLASSIFIERS,
        default=defaults.classifier,
        help="any but the paper's svm runs beside it, as a variant",
    )
    for name, number in NUMBERS.items():
        group.add_argument(
            f"--{name.replace('_', '-')}",
            type=int if number.whole else float,
            default=getattr(defaults, name),
            metavar="N" if number.whole else "X",
            help=f"{number.label}. {number.help} (default: %(default)s)",
        )


def settings_from(options: dict[str, Any]) -> Settings:
    given = {field.name: options[field.name] for field in fields(Settings) if options[field.name] is not None}
    merge: dict[str, tuple[str, ...]] = {}
    for name, members in given.pop("merge"):
        merge[name] = (*merge.get(name, ()), *filter(None, map(str.strip, members.split(","))))
    given |= {name: tuple(value) for name, value in given.items() if isinstance(value, list)}
    return Settings(**given, merge=dict(merge))


def add_prices(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("prices, for costs.csv")
    group.add_argument(
        "--label-price",
        nargs="+",
        action="extend",
        type=pair,
        metavar="NAME=X",
        help="each assessor's, for one label",
    )
    group.add_argument("--review-price", type=float, metavar="X", help="for one document")
    group.add_argument("--collection-size", type=int, metavar="N", help="in documents")


def prices_from(options: dict[str, Any]) -> Prices | None:
    labels, review, size = given = [
        options[name] for name in ("label_price", "review_price", "collection_size")
    ]
    if given.count(None) == len(given):
        return None
    if None in given:
        raise InputError("Costs need all of --label-price, --review-price and --collection-size.")
    try:
        return Prices({name: float(price) for name, price in labels}, review, size)
    except ValueError:
        raise InputError("--label-price takes a name and a number, as in senior=2.5.") from None


def read_options_from(options: dict[str, Any]) -> tuple[ReadOptions, ReadOptions]:
    """Return how to read the documents and the judgments. Options with no prefix are for the judgments' files."""
    plain, documents, judgments = (
        read_options(options, prefix) for prefix in ("", "documents-", "judgments-")
    )
    judgments = ReadOptions(
        judgments.encoding or plain.encoding,
        plain.columns | judgments.columns,
        plain.answers | judgments.answers,
        plain.ignore + judgments.ignore,
    )
    paths = [{path.resolve() for path in options[role] or ()} for role in ("documents", "judgments")]
    return shared_options(documents, judgments) if paths[0] <= paths[1] else (documents, judgments)
