"""The Go tests run this against the installed package and a real server, whose rules are in e2e/sdk_test.go."""

import asyncio
import json
import os
import runpy
import subprocess
import sys
import time
import unittest
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from typing import Literal

from app import payments

from countersign import CountersignError, NotRunError, check, guard


def reviewer(path, body=None):
    headers = {"Authorization": "Bearer " + os.environ["REVIEWER_TOKEN"]}
    data = None if body is None else json.dumps(body).encode()
    try:
        with urllib.request.urlopen(urllib.request.Request(os.environ["COUNTERSIGN_URL"] + path, data, headers)) as r:
            return json.load(r)
    except urllib.error.HTTPError as refusal:
        return json.load(refusal)


def held(order):
    """Return the path of the pending call for an order, once there is one."""
    while True:
        for item in reviewer("/v1/pending")["items"]:
            if item["content"].get("order") == order:
                return "/v1/items/" + item["id"]
        time.sleep(0.05)


@guard(call_id=lambda order, *_, **__: order)
def refund(order: str, amount: int, currency: Literal["EUR", "KRW"] = "EUR"):
    if amount == 13:
        raise ValueError("the bank refused")
    return payments.refund(order, amount)


class Shop:
    @guard(unseen=["ledger"])
    async def refund(self, ledger, order: str, amount: int):
        return ledger.refund(order, amount)


class GuardTest(unittest.TestCase):
    def setUp(self):
        payments.made.clear()

    def decide(self, call, order, verdict, **body):
        """Make a call, decide on it, and return its future and its item."""
        with ThreadPoolExecutor() as pool:
            future = pool.submit(call)
            path = held(order)
            reviewer(f"{path}/{verdict}", body)
        return future, reviewer(path)["item"]

    def test_what_passes_runs_and_what_is_denied_does_not(self):
        self.assertEqual(refund("pass", 5), "refunded 5")
        self.assertEqual(check("refund", {"order": "deny"}).effect, "deny")
        for order, state in (("deny", "denied"), ("expire", "expired")):
            with self.assertRaises(NotRunError) as caught:
                refund(order, 5)
            self.assertEqual(caught.exception.state, state)
        self.assertEqual(payments.made, [("pass", 5)])

    def test_a_rejection_has_its_note(self):
        future, _ = self.decide(lambda: refund("no", 501), "no", "reject", reviewer_note="Too much.")
        self.assertRaisesRegex(NotRunError, "Too much", future.result)
        self.assertEqual(payments.made, [])

    def test_a_failure_is_recorded_and_not_repeated(self):
        future, item = self.decide(lambda: refund("fails", 13), "fails", "approve")
        self.assertRaises(ValueError, future.result)
        self.assertEqual(item["outcome"], "failed")
        self.assertRaisesRegex(NotRunError, "already run", refund, "fails", 13)

    def test_an_edit_runs_once_after_its_process_was_killed(self):
        with subprocess.Popen([sys.executable, "-c", "import test_guard; test_guard.refund('killed', 501)"]) as first:
            path = held("killed")
            first.kill()
        refusal = reviewer(path + "/modify", {"patch": {"amount": "ten", "currency": "USD"}})
        self.assertRegex(refusal["detail"], "amount: .*; currency: ")
        reviewer(path + "/modify", {"patch": {"amount": 9007199254740993}})
        self.assertEqual([refund("killed", 501), refund("killed", amount=501)], ["refunded 9007199254740993"] * 2)
        self.assertEqual(payments.made, [("killed", 9007199254740993)])

    def test_a_coroutine_runs_as_edited(self):
        coroutine = Shop().refund(payments, "async", 501)
        future, item = self.decide(lambda: asyncio.run(coroutine), "async", "modify", patch={"amount": 10})
        self.assertEqual((future.result(), item["outcome"]), ("refunded 10", "succeeded"))
        self.assertEqual(item["content"], {"order": "async", "amount": 10})

    def test_a_cancelled_coroutine_withdraws_its_call(self):
        async def cancel():
            task = asyncio.create_task(Shop().refund(payments, "cancelled", 501))
            path = await asyncio.to_thread(held, "cancelled")
            task.cancel()
            await asyncio.wait([task])
            return path

        self.assertEqual(reviewer(asyncio.run(cancel()))["item"]["status"], "cancelled")
        self.assertEqual(payments.made, [])

    def test_nothing_runs_without_a_server_or_with_arguments_that_cannot_be_shown(self):
        for options, code in (
            ({"url": os.environ["DEAD_URL"], "token": "t"}, "unavailable"),
            ({"url": os.environ["COUNTERSIGN_URL"]}, "unauthenticated"),
            ({"topic": "another"}, "forbidden"),
        ):
            with self.assertRaises(CountersignError) as caught:
                guard(**options)(payments.refund)("pass", 5)
            self.assertEqual(caught.exception.code, code)
        self.assertRaisesRegex(TypeError, "amount holds a Decimal", refund, "pass", Decimal(5))
        self.assertEqual(payments.made, [])

    def test_the_example_in_the_manual(self):
        future, _ = self.decide(lambda: runpy.run_path("example_python.py"), "A-1042", "modify", patch={"amount": 10})
        future.result()
        self.assertEqual(payments.made, [("A-1042", 10)])
