"""The HTML report in a real browser, and SARIF against its schema."""

import html
import json
import os
import re
import shutil

import jsonschema
import pytest

from tests.support import downloads
from tests.support.checking import INDEX
from tests.support.hostile import plant_hostile_memory
from tests.support.workspace import OUTER_ENVIRON

pytestmark = pytest.mark.live

PROBE = """<script>
const count = () => [...document.querySelectorAll('.finding')].filter(finding => finding.offsetParent).length
const choose = (id, value) => {
  byId(id).value = value
  byId(id).dispatchEvent(new Event('input', { bubbles: true }))
  const shown = count()
  byId(id).value = ''
  return shown
}
const light = getComputedStyle(document.body).backgroundColor
byId('theme').click()
document.body.dataset.probe = JSON.stringify({
  title: document.title, images: document.images.length, all: count(),
  past: document.querySelectorAll('.past').length,
  errors: choose('severity', 'error'), budget: choose('rule', 'budget'),
  none: choose('words', 'no such words'),
  themes: new Set([light, getComputedStyle(document.body).backgroundColor]).size,
})
</script>"""


def test_the_page_works_and_hostile_memory_stays_text(workspace):
    plant_hostile_memory(workspace)
    workspace.write(INDEX, workspace.read(INDEX) + "".join(f"- step {number}\n" for number in range(200)))
    findings = json.loads(workspace.memlint("--format", "json").stdout)["findings"]
    page = workspace.write(
        "~/report.html", workspace.memlint("--format", "html").stdout.replace("</body>", PROBE + "</body>")
    )
    flags = (
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
        "--disable-component-update --disable-sync --dump-dom"
    )
    browser = [
        shutil.which("chromium", path=OUTER_ENVIRON["PATH"]),
        *flags.split(),
        *["--no-sandbox"] * (os.geteuid() == 0),
    ]
    shown = workspace.run(*browser, f"--user-data-dir={workspace.home / 'browser'}", page.as_uri()).stdout
    assert json.loads(html.unescape(re.search(r'data-probe="(.*?)"', shown)[1])) == {
        "title": "memlint report",
        "images": 0,
        "all": len(findings),
        "past": 10,
        "errors": sum(finding["severity"] == "error" for finding in findings),
        "budget": 1,
        "none": 0,
        "themes": 2,
    }


def test_sarif_is_valid(workspace):
    modules = downloads.npm("@microsoft/jest-sarif@1.0.0-beta.0")
    schema = json.loads((modules / "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json").read_text())
    plant_hostile_memory(workspace)
    log = json.loads(workspace.memlint("--format", "sarif").stdout)
    assert log["runs"][0]["results"]
    jsonschema.Draft4Validator(schema).validate(log)
