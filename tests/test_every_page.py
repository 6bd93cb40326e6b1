"""Every page in a real browser: accessible, quiet in the console, and served from this host alone."""

from urllib.parse import urlencode

from axe_playwright_python.base import AXE_SCRIPT
from django.contrib.auth.models import User

from relatedness.jobs import steps
from relatedness.models.jobs import Job
from tests.access.conftest import visitors  # noqa: F401
from tests.access.routes import RULES

ADMIN_PAGES = [
    "/admin/relatedness/build/",
    "/admin/relatedness/build/add/",
    "/admin/relatedness/build/import/",
]
DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 375, "height": 700}

# What is folded away is opened, and so checked too.
LOADED = """() => {
    document.querySelectorAll('main details').forEach(fold => fold.open = true);
    return !document.querySelector('.loading')
        && [...document.querySelectorAll('.chart')].every(chart => chart.querySelector('svg'));
}"""
FITS = "() => document.documentElement.scrollWidth <= innerWidth"
SERIOUS = """async options => (await axe.run({resultTypes: ['violations'], ...options})).violations
    .filter(found => ['serious', 'critical'].includes(found.impact))
    .map(found => `${found.id}: ${found.nodes[0].html}`)"""


def whole_pages(people):
    """The routes that give the owner a page, and not data or a part of a page."""
    for name, rule in RULES.items():
        if "owner" in rule.methods.get("GET", ()):
            url = people.url(name, rule.path)
            fields = rule.fields if name.startswith("explore:") else {}
            if "</html>" in people.ask("owner", "GET", url, fields).body:
                yield f"{url}?{urlencode(fields)}"


def faults(page, url):
    page.set_viewport_size(DESKTOP)
    page.emulate_media(color_scheme="light", reduced_motion="reduce")
    assert page.goto(url).ok, url
    page.wait_for_function(LOADED)
    page.evaluate(AXE_SCRIPT)
    found = page.evaluate(SERIOUS, {})
    page.emulate_media(color_scheme="dark")
    page.evaluate("document.getAnimations().forEach(fade => fade.finish())")
    found += page.evaluate(SERIOUS, {"runOnly": ["color-contrast", "link-in-text-block"]})
    page.set_viewport_size(PHONE)
    # Charts take a moment to shrink.
    page.wait_for_function(FITS, timeout=20_000)
    return found + page.evaluate(SERIOUS, {"runOnly": ["scrollable-region-focusable"]})


def test_every_page(page, sign_in, live_server, visitors):  # noqa: F811
    papers = Job.objects.get(pk=visitors.ids["PAPERS"])
    for step in papers.steps.all():
        steps.run_step(papers.pk, step.number)
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    urls = list(whole_pages(visitors))
    assert len(urls) > 20
    owner = User.objects.get(username="owner")
    owner.is_staff = owner.is_superuser = True
    owner.save()
    sign_in(owner)

    found = {url: each for url in urls + ADMIN_PAGES if (each := faults(page, url))}
    assert found == {}
    assert [url for url in requested if not url.startswith((live_server.url, "data:", "blob:"))] == []
