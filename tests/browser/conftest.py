import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.desk import PATIENCE_MILLISECONDS, Desk
from tests.workbench.manuscript import Manuscript

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome")


def find_chromium():
    return next(filter(None, map(shutil.which, _PROGRAMS)), None)


# Playwright keeps an event loop running, which would disturb the tests of other packages.
@pytest.fixture(scope="module")
def browser():
    program = find_chromium()
    if program is None:
        # In CI a missing browser is a broken set-up, not a reason to test less.
        stop = pytest.fail if os.environ.get("REQUIRE_PROGRAMS") else pytest.skip
        stop("The browser tests need Chromium on PATH (Debian: apt install chromium).")
    expect.set_options(timeout=PATIENCE_MILLISECONDS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def new_desk(browser, server):
    desks = []

    def new(url=server.url, **settings):
        desks.append(Desk(browser, url, **settings))
        return desks[-1]

    yield new
    for desk in desks:
        desk.context.close()
    assert [fault for desk in desks for fault in desk.faults] == []


@pytest.fixture
def tale(server):
    return Manuscript(server.client)


@pytest.fixture
def desk(new_desk, tale):
    return new_desk().open(tale)
