"""Doing in a browser what an evaluator does."""

from django.db.models import Sum
from playwright.sync_api import expect

from comparisons.models import Assignment

ONE_PAGE = {"apple": ["pear", "plum", "tree"]}, {"apple": ["pear", "quince", "laptop"]}

expect.set_options(timeout=20_000)


def press(tab, name, times=1):
    for _ in range(times):
        tab.get_by_role("button", name=name, exact=True).click()


def begin(tab, url):
    tab.goto(url)
    press(tab, "Start")
    expect(tab.get_by_role("button", name="Next")).to_be_visible()
    return tab


def scores():
    return tuple(Assignment.objects.aggregate(Sum("score_a"), Sum("score_b")).values())


def until_saved(tab):
    expect(tab.get_by_role("status")).to_have_text("Saved")


def count_of(tab, name):
    return tab.locator(".vote", has=tab.get_by_role("button", name=f"Plus: {name}", exact=True)).locator(
        ".count"
    )


def side_of(tab, item):
    """ "left" or "right", as the eye sees it."""
    box = tab.locator(".item").get_by_text(item, exact=True).last.bounding_box()
    return "left" if box["x"] < tab.viewport_size["width"] / 2 else "right"
