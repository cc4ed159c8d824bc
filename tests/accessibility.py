"""WCAG 2.2 AA, as far as axe can tell, and no sideways scrolling."""

from axe_playwright_python.sync_playwright import Axe

TAGS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
PHONE = {"width": 360, "height": 740}


def assert_accessible(tab):
    """Check the page as it stands: light at its present width, then dark at a phone's."""
    size = tab.viewport_size
    for scheme, viewport in [("dark", PHONE), ("light", size)]:
        tab.emulate_media(color_scheme=scheme)
        tab.set_viewport_size(viewport)
        # A colour that is still fading into the other scheme would be measured halfway.
        tab.evaluate(
            "document.getAnimations().forEach((each) => each instanceof CSSTransition && each.finish())"
        )
        results = Axe().run(tab, options={"runOnly": TAGS, "resultTypes": ["violations"], "preload": False})
        assert results.violations_count == 0, f"{tab.url} ({scheme})\n{results.generate_report()}"
        assert tab.evaluate("document.documentElement.scrollWidth") <= viewport["width"], tab.url
