"""What the model hears of stale memory in each real host, wired by `memlint install` alone."""

import pytest

from tests.support.history import Project
from tests.support.hosts import ClaudeCode, Codex, Dsh
from tests.support.installing import install

pytestmark = pytest.mark.live

TOPIC = ".dsh/memory/topics/billing.md"
FILES = {
    "AGENTS.md": "- Round with `roundPrice()`\n- Rates are in `src/rates.js`\n- Jobs run `src/cron.js`\n",
    ".dsh/memory/MEMORY.md": "- [Billing](topics/billing.md)\n",
    TOPIC: "- Invoices are made by `src/invoice.js`\n",
    "src/price.js": "function roundPrice(amount) {}\nfunction addMargin(amount) {}\n",
    **{f"src/{name}.js": f"{name}()\n" for name in ("rates", "cron", "invoice", "spare")},
}


@pytest.mark.parametrize("kind", [Dsh, ClaudeCode, Codex], ids=lambda kind: kind.name)
def test_notices_reach_the_model_and_an_ordinary_refactoring_draws_none(workspace, kind):
    Project(workspace).commit(FILES).commit({"src/cron.js": None, "src/invoice.js": None})
    host = kind(workspace)
    install(workspace, host.name)
    model = host.converse(
        host.read("src/price.js"),
        host.edit("src/price.js", "function addMargin(amount) {}", "function withMargin(amount) {}"),
        host.create("src/margin.js", "const MARGIN = 2\n"),
        host.shell("git mv src/spare.js src/extra.js"),
        host.edit("src/price.js", "function roundPrice(amount) {}", "function roundAmount(amount) {}"),
        host.shell("git mv src/rates.js src/tariffs.js"),
        host.read(TOPIC),
    )
    assert "withMargin" in workspace.read("src/price.js") and workspace.path("src/extra.js").exists()
    # On a busy machine the start's notice comes with the first tool's result.
    assert model.lead[1].count("AGENTS.md:3: src/cron.js was removed") == 1
    assert model.lead[4].count("memlint:") == model.lead[1].count("memlint:")
    assert [request.count("this change makes memory wrong") for request in model.lead[4:]] == [0, 1, 2, 2]
    assert "AGENTS.md:1: roundPrice was removed from src/price.js" in model.lead[5]
    assert "AGENTS.md:2: src/rates.js " in model.lead[6] and "AGENTS.md:2:" not in model.lead[5]
    assert [request.count(f"{TOPIC}:1: src/invoice.js was removed") for request in model.lead[6:]] == [0, 1]
