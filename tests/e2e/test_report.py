"""`--report`, as a browser shows it."""

import os
import shutil

import pytest
from kube import deployment, group
from program import SHOP, answer, require

from cluster import write

DUMP = ["-f", SHOP / "cluster.json.gz"]
COMMANDS = {
    "show": ["show", *DUMP],
    "plan": ["plan", *DUMP, "--scale=all=max"],
    "pods": ["explain", "pods", *DUMP],
    "nodes": ["explain", "nodes", *DUMP],
    "scale-up": ["explain", "scale-up", *DUMP],
    "admit": ["admit", *DUMP, "--apply=sims/spot-floor/web.yaml"],
    "deschedule": ["deschedule", *DUMP, "-f", "sims/restless-descheduler/policy.yaml"],
    "verify": ["verify", *DUMP],
    "capacity": ["capacity", "all", *DUMP],
    "resilience": ["resilience", *DUMP, "--by=zone"],
    "optimize": ["optimize", *DUMP, "--catalog=sims/cheapest-cluster/catalog.csv", "--max-cpu=2"],
    "simulate": ["simulate", "sims/daily-cycle/scenario.yaml"],
    "sweep": [
        "sweep",
        "sims/daily-cycle/scenario.yaml",
        "--vary=nodeStartup=1m",
        "--vary=nodeStartup=4m",
    ],
}


@pytest.fixture(scope="module")
def browser():
    require("chromium", "chromedriver")
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service

    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in (
        "--headless",
        "--window-size=1100,900",
        "--disable-dev-shm-usage",
        "--disable-background-networking",
        "--disable-component-update",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ):
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium does not start as root with it.
    driver = webdriver.Chrome(options=options, service=Service(shutil.which("chromedriver")))
    yield driver
    driver.quit()


@pytest.fixture
def page(browser, tmp_path):
    def load(*words):
        answer(*words, "--report", tmp_path / "report.html")
        browser.get((tmp_path / "report.html").as_uri())
        return lambda script: browser.execute_script("return " + script)

    return load


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_makes_a_page_that_needs_nothing_else(page, browser, name):
    value = page(*COMMANDS[name])
    assert value("document.querySelector('main').firstElementChild.tagName") == "H1"
    assert value("performance.getEntriesByType('resource').length") == 0
    assert value("document.documentElement.scrollWidth <= innerWidth")
    assert browser.get_log("browser") == []


def test_a_simulation_has_its_charts_in_light_and_dark(page, browser):
    value = page(*COMMANDS["simulate"])
    assert value("document.querySelectorAll('figure svg').length") >= 5
    backgrounds = set()
    for scheme in ("light", "dark"):
        browser.execute_cdp_cmd(
            "Emulation.setEmulatedMedia",
            {"features": [{"name": "prefers-color-scheme", "value": scheme}]},
        )
        backgrounds.add(value("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2


def test_the_keyboard_reaches_a_table(page, browser):
    value = page(*COMMANDS["plan"])
    browser.find_element("tag name", "body").send_keys("\t")
    assert value("document.activeElement.querySelector('table') !== null")


def test_a_name_with_markup_stays_text(page, tmp_path):
    name = "<script>document.title='x'</script>\"><img src=x>"
    value = page("plan", "-f", write(tmp_path, [group(name), deployment("web", 1)]))
    assert value("document.querySelectorAll('script, img').length") == 0
    assert name in value("document.body.innerText")


def test_five_thousand_nodes_make_a_small_page(page, tmp_path):
    cluster = write(
        tmp_path, [group("general", 5000, minSize=5000, maxSize=5000), deployment("web", 9000)]
    )
    answer("plan", "-f", cluster, "--save", tmp_path / "large.plim")
    value = page("plan", "-f", tmp_path / "large.plim", "--scale=deploy/web=2x")
    assert value("document.querySelectorAll('.tiles i').length") == 10_000
    assert (tmp_path / "report.html").stat().st_size < 5_000_000
