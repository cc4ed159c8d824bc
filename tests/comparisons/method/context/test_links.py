import pytest

from comparisons.method.context.links import checked_template
from evalsite.core.errors import InputError


def test_a_template_copied_from_an_address_bar_gets_its_braces_back():
    template = checked_template(" https://example.org/a%20b?q=%7Bitem%7D+{Headword} ")
    assert template == "https://example.org/a%20b?q={item}+{headword}"


@pytest.mark.parametrize(
    "template",
    [
        "javascript:alert({item})",
        "//example.org/{item}",
        "example.org/{item}",
        "https://{item}.example.org/",
        "https://example.org{item}",
        "https://name:password@example.org/{item}",
        "https://example.org/a b/{item}",
        "https://example.org/{headword}",
        "https://example.org/{item}" + "x" * 1000,
    ],
)
def test_anything_but_a_web_address_with_a_place_for_the_item_is_refused(template):
    with pytest.raises(InputError, match="like https://"):
        checked_template(template)
