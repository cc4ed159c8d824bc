import os
import shutil
import threading
import time
from pathlib import Path

import pytest
from django.core.signals import request_finished, request_started
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

pytest_plugins = ["tests.stack"]

PASSWORD = "a made-up password"

# Playwright keeps an event loop in the test's thread, which Django would take for asynchronous code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"


def require(present, reason):
    """Skip on a user's machine for want of something that CI must have."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    require(folder.is_dir(), "the real files in ../shared/data are not here")
    return folder


@pytest.fixture
def researcher(django_user_model):
    return django_user_model.objects.create_user("researcher", password=PASSWORD)


@pytest.fixture
def signed_in(client, researcher):
    client.force_login(researcher, "django.contrib.auth.backends.ModelBackend")
    return client


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    require(chromium, "Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def settled_server():
    """Ends only when the in-process server is idle: on PostgreSQL, a request can deadlock the flush of the tables."""
    busy = set()

    def note(signal, **_):
        (busy.add if signal is request_started else busy.discard)(threading.current_thread())

    request_started.connect(note)
    request_finished.connect(note)
    yield
    for _ in range(100):
        time.sleep(0.2)  # First of all for a request that was sent but has not been read yet.
        if not any(thread.is_alive() for thread in busy - {threading.current_thread()}):
            break


@pytest.fixture
def new_tab(browser, settled_server):
    """Opens a tab in a fresh profile. The test fails on any script error or breach of the security policy."""
    contexts, faults = [], []

    def open_tab(**options):
        contexts.append(context := browser.new_context(**options))
        context.set_default_timeout(20_000)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        context.on(
            "console", lambda line: "Content Security Policy" in line.text and faults.append(line.text)
        )
        return context.new_page()

    yield open_tab
    for context in contexts:
        context.set_offline(True)
        context.close()
    assert not faults


@pytest.fixture
def researcher_tab(new_tab, live_server, signed_in):
    """A tab in which the researcher is signed in to an in-process server. Run jobs with `jobs.drain()`."""
    tab = new_tab(base_url=live_server.url)
    cookies = signed_in.cookies.values()
    tab.context.add_cookies([{"name": c.key, "value": c.value, "url": live_server.url} for c in cookies])
    return tab


@pytest.fixture
def api(researcher):
    from tests.evalsite.api.calling import api_client

    return api_client(researcher)


@pytest.fixture
def admin(django_user_model):
    from tests.evalsite.api.calling import api_client

    return api_client(django_user_model.objects.create_superuser("admin"))
