"""Finding the comparison that a command is given."""

from django.core.management import CommandParser

from comparisons.models import Comparison
from evalsite.core.errors import InputError


def add_id(parser: CommandParser) -> None:
    parser.add_argument("id", type=int, metavar="ID", help="the comparison's number")


def find(id: int) -> Comparison:
    if comparison := Comparison.objects.filter(id=id).first():
        return comparison
    raise InputError(f"There is no comparison {id}. `evalsite export --all` lists them.")
