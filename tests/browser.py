"""A real browser on a live site. Run as a script, this installs one where there is none."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

BROWSERS = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
]


def installed_browser():
    return next(filter(None, map(shutil.which, BROWSERS)), None)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, pytest.MonkeyPatch.context() as patch:
        # Playwright's event loop makes Django think that the tests are asynchronous.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        program = installed_browser() or playwright.chromium.executable_path
        if not Path(program).exists():
            give_up = pytest.fail if os.environ.get("CI") else pytest.skip
            give_up("no browser: install Chromium or Chrome, or run `playwright install chromium`")
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


@pytest.fixture
def console_errors():
    """What the page has complained of. A test that expects a 4xx clears it."""
    return []


@pytest.fixture
def page(browser, django_db_setup, transactional_db, live_server, console_errors):
    """A page whose addresses are relative to the live site. An error in its console fails the test."""
    context = browser.new_context(base_url=live_server.url)
    context.set_default_timeout(60_000)
    page = context.new_page()
    page.on("pageerror", lambda error: console_errors.append(str(error)))
    page.on("console", lambda message: message.type == "error" and console_errors.append(str(message)))
    yield page
    context.close()
    # Django's admin listens for `unload`, which Chrome is withdrawing from more and more sites.
    assert not [error for error in console_errors if "unload is not allowed" not in error]


@pytest.fixture
def sign_in(page, client, live_server):
    """Signs the page in as a user."""

    def as_user(user):
        client.force_login(user, "django.contrib.auth.backends.ModelBackend")
        cookies = [{"name": c.key, "value": c.value, "url": live_server.url} for c in client.cookies.values()]
        page.context.add_cookies(cookies)

    return as_user


if __name__ == "__main__" and not installed_browser():
    sys.exit(subprocess.call([sys.executable, "-m", "playwright", "install", "chromium"]))
