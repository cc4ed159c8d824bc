"""Steps on the API's reference page."""


def authorize(tab, token):
    tab.get_by_role("button", name="Authorize", exact=True).click()
    tab.locator(".modal-ux input").fill(token)
    tab.locator(".modal-ux").get_by_role("button", name="Authorize").click()


def execute(tab, summary, **parameters):
    tab.get_by_text(summary).click()
    tab.get_by_role("button", name="Try it out").click()
    for name, value in parameters.items():
        tab.get_by_placeholder(name, exact=True).fill(str(value))
    tab.get_by_role("button", name="Execute").click()
    return tab.locator(".live-responses-table pre").first.inner_text()
