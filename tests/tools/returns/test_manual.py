"""The clothing shop of docs/returns.md, from the page's own files to the page's own sentences."""

import re
from pathlib import Path
from textwrap import dedent

from typer.testing import CliRunner

from kefu import Agent
from kefu.cli import imports, ledger
from kefu.testing import ScriptedModel, call

PAGE = (Path(__file__).parents[3] / "docs" / "returns.md").read_text(encoding="utf-8")
STEPS = [
    call("apply_refund", order_id="1001", kind="no_reason", reason="return", quantities={"TEE-M": 2}),
    call("exchange_items", order_id="1001", item_ids=["JUMP-M"], new_skus=["XL"], reason="in XL"),
    call("report_return", order_id="1001", tracking_number="9400111899"),
    call("apply_refund", order_id="1001", kind="no_reason", reason="return", item_ids=["SOCKS"]),
]


def run(commands, *words):
    result = CliRunner().invoke(commands.app, words)
    assert (result.exit_code, "no_return_categories" in result.output) == (0, False), result.output
    return result.output


def test_the_page_takes_a_shop_from_its_export_to_a_return_and_an_exchange(tmp_path):
    (tmp_path / "home").mkdir()
    policy, products, orders, requests = map(dedent, re.findall(r"```(?:toml|csv)\n(.*?) *```", PAGE, re.DOTALL))
    for name, text in {"home/kefu.toml": policy + requests, "products.csv": products, "orders.csv": orders}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    run(imports, "import", "products", "products.csv")
    run(imports, "import", "orders", "orders.csv")
    ann = {"customer": "ann@example.com"}
    with Agent(model=ScriptedModel(STEPS, respond=lambda _: "I'm sorry.")) as agent:
        for said, summary in re.findall(r"^   \| (.+) \| (.+) \|$", PAGE, re.MULTILINE)[1:]:
            pending = agent.ask(said, **ann).pending
            assert pending.actions[0].summary == summary
            agent.confirm(pending.id, **ann)
        assert "excluded" in agent.ask("And return the socks", **ann).steps[0].observation
        [refund], [exchange] = agent.shop.refunds("1001"), agent.shop.exchanges("1001")
    assert refund.id not in run(ledger, "export", "refunds", "--status", "submitted")
    run(ledger, "refund", refund.id, "--status", "received")
    run(ledger, "exchange", exchange.id, "--status", "received")
    assert "+8.00 USD  completed" in run(ledger, "exchange", exchange.id, "--status", "completed")
    assert f"{refund.id},1001,ann@example.com,55.00" in run(ledger, "export", "refunds", "--status", "submitted")
