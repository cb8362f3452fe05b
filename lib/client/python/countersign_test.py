"""Run by countersign.test.ts, which starts the server and sets the environment."""

import asyncio
import os
import threading
import unittest
from decimal import Decimal

from countersign import Countersign, CountersignError, NoEffectError, gate

reviewer = Countersign(key=os.environ["REVIEWER_TOKEN"])


def when_proposed(decide):
    """Returns a client that has `decide` review each new proposal from another thread."""

    class Watched(Countersign):
        def propose(self, envelope):
            proposal = super().propose(envelope)
            self.last = proposal
            if proposal["status"] == "pending":
                threading.Timer(0.05, decide, [proposal]).start()
            return proposal

    return Watched()


class Gate(unittest.TestCase):
    def test_runs_once_with_the_edited_and_exact_arguments(self):
        def edit(proposal):
            envelope = proposal["envelope"]
            envelope["action"]["rate"] = Decimal("0.250")
            reviewer.approve(reviewer.revise(proposal, envelope))

        runs = []

        @gate("stripe", client=when_proposed(edit), key=lambda action: "order-7")
        def refund(order, price, rate=0.5, lines=(1, {2: "b"})):
            runs.append((order, str(price), rate, lines))
            return {"price": price}

        results = [refund(9007199254740993, price=Decimal("19.90")) for _ in range(2)]
        self.assertEqual(runs, [(9007199254740993, "19.90", 0.25, (1, {2: "b"}))])
        self.assertEqual([str(result["price"]) for result in results], ["19.90", "19.90"])

    def test_refusals_are_text(self):
        for verdict, said in [("reject", "rejected"), ("request_changes", "needs changes"), ("approve", "stale")]:
            client = when_proposed(lambda proposal: reviewer.decide(proposal, verdict, "No."))
            tool = gate("stripe", "refund", client=client, rechecks={"unpaid": lambda action: False})(self.fail)
            self.assertRegex(tool(), f"^Not done: .*{said}.*Reason: ")

    def test_a_coroutine_is_awaited_and_blocks_no_other(self):
        @gate("stripe", client=when_proposed(reviewer.approve))
        async def double(number):
            await asyncio.sleep(0)
            return 2 * number

        async def both():
            return await asyncio.gather(double(1), double(2))

        self.assertEqual(asyncio.run(both()), [2, 4])

    def test_an_error_leaves_the_outcome_unknown_unless_it_says_otherwise(self):
        for error, status in [(OSError("Timed out"), "unknown"), (NoEffectError("Declined"), "failed")]:
            client = when_proposed(reviewer.approve)

            @gate("stripe", client=client)
            def refund():
                raise error

            self.assertRaises(type(error), refund)
            self.assertEqual(client.get(client.last)["status"], status)

    def test_nothing_runs_without_the_server_or_after_the_time_out(self):
        with self.assertRaises(CountersignError) as refused:
            gate("stripe", "refund", client=Countersign(os.environ["CLOSED_URL"], retries=1))(self.fail)()
        self.assertEqual(refused.exception.code, "unreachable")

        client = when_proposed(lambda proposal: None)
        self.assertRaises(TimeoutError, gate("stripe", "refund", client=client, timeout=0.2)(self.fail))
        self.assertEqual(client.get(client.last)["status"], "withdrawn")

        keyed = gate("stripe", "refund", client=client, key=lambda action: "slow", timeout=0.2)(lambda: "done")
        self.assertRaises(TimeoutError, keyed)
        reviewer.approve(client.last)
        self.assertEqual(keyed(), "done")


class Capabilities(unittest.TestCase):
    def test_a_repeated_commit_or_settlement_returns_the_first_receipt(self):
        client = Countersign()
        proposal = client.invoke("memory_cleanup", {"memory_ids_to_delete": [1]}, reason="Outdated.")
        with self.assertRaises(CountersignError) as refused:
            client.commit(proposal)
        self.assertEqual(refused.exception.code, "not_approved")

        reviewer.approve(proposal)
        first = client.commit(proposal)
        self.assertEqual(first["result"]["memory_ids"], [1])
        self.assertEqual(client.commit(proposal), first)

        routine = client.invoke("test_gap", {})
        self.assertEqual(client.settle(routine, "gaps")["receipt"], client.settle(routine, "gaps")["receipt"])


if __name__ == "__main__":
    unittest.main()
