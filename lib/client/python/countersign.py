"""Puts an agent's tools behind a Countersign inbox. One file, on the standard library of Python 3.10 or later."""

from __future__ import annotations

import asyncio
import contextlib
import functools
import http.client
import inspect
import json
import os
import re
import time
import unicodedata
import urllib.error
import urllib.parse
import urllib.request
import uuid
from collections.abc import Callable, Generator, Mapping
from decimal import Decimal
from typing import Any, TypeVar, cast

__all__ = ["Countersign", "CountersignError", "NoEffectError", "gate"]

Json = dict[str, Any]
Tool = TypeVar("Tool", bound=Callable[..., Any])

# Longer than the longest wait, and than a target's longest call.
_SILENCE_LIMIT = 150
_MAY_PASS = (0, 429, 502, 503, 504)
# Refusals of a claim that only mean that the proposal has moved on since it was read.
_MOVED_ON = ("hash_mismatch", "not_approved", "stale", "expired", "already_claimed", "already_executed")
_NOT_DONE = {
    "needs_revision": "needs changes. Make them and call again.",
    "rejected": "was rejected by a reviewer. Do not try the same again.",
    "denied": "is denied by policy. Do not try the same again.",
    "approved": "was changed to another operation.",
    "stale": "is stale. Check the facts before you ask again.",
}


class CountersignError(Exception):
    """The server's refusal, or the code `unreachable` when there was no answer from it."""

    def __init__(self, refusal: Json) -> None:
        super().__init__(refusal["message"])
        self.refusal = refusal
        self.code: str = refusal["code"]


class NoEffectError(Exception):
    """Raise it from a gated function that is sure to have changed nothing. Any other leaves the outcome unknown."""


def _dumps(value: Any) -> str:
    """The json module cannot write a Decimal digit for digit."""
    if isinstance(value, Decimal) and value.is_finite():
        return str(value)
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{json.dumps(str(key))}:{_dumps(item)}" for key, item in value.items()) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ",".join(map(_dumps, value)) + "]"
    return json.dumps(value, allow_nan=False)


def _number(digits: str) -> float | Decimal:
    return float(digits) if repr(float(digits)) == digits else Decimal(digits)


def _like(value: Any, original: Any) -> Any:
    """Gives a value that has been through JSON, and perhaps an edit, the types of the one that was sent."""
    if _dumps(value) == _dumps(original):
        return original
    if isinstance(value, dict):
        sent = original if isinstance(original, Mapping) else {}
        return {key: _like(item, sent.get(key)) for key, item in value.items()}
    if isinstance(value, list):
        items = list(original) if isinstance(original, (list, tuple)) and original else [None]
        return [_like(item, items[min(index, len(items) - 1)]) for index, item in enumerate(value)]
    if isinstance(original, Decimal) and type(value) in (int, float):
        return Decimal(str(value))
    if isinstance(original, float) and isinstance(value, Decimal) and Decimal(repr(float(value))) == value:
        return float(value)
    return value


def _is_waiting(proposal: Json) -> bool:
    return proposal["status"] in ("pending", "executing") or proposal["runs_at"] is not None


def _has_run(proposal: Json) -> bool:
    return (proposal["execution"] or {}).get("outcome") == "succeeded"


def _folded(word: str) -> str:
    return unicodedata.normalize("NFKC", word.strip()).lower()


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """urllib would take the key along to wherever a redirect points."""

    def redirect_request(self, *args: Any, **kwargs: Any) -> None:
        return None


class Countersign:
    """Calls on a proposal take the proposal as it was last read, and return it as it now stands."""

    def __init__(self, url: str | None = None, key: str | None = None, retries: int = 6) -> None:
        address = (url or os.environ.get("COUNTERSIGN_URL") or "http://127.0.0.1:3000").strip()
        self._url = re.sub(r"(/api/v1)?/*$", "", address)
        self._key = (key or os.environ.get("COUNTERSIGN_KEY") or "").strip()
        self._retries = retries
        self._opener = urllib.request.build_opener(_NoRedirects)
        if not self._key:
            raise CountersignError({"code": "unauthenticated", "message": "Set COUNTERSIGN_KEY to an agent key."})
        if not re.match("https?://", self._url):
            raise CountersignError({"code": "invalid", "message": "COUNTERSIGN_URL must start with http:// or https://."})

    def propose(self, envelope: Json) -> Json:
        return self._submit("/proposals", envelope)

    def invoke(self, capability: str, args: Json, **details: Any) -> Json:
        """Proposes a change to a database, through one of the capabilities that an Admin has defined."""
        return self._submit(f"/capabilities/{urllib.parse.quote(capability, safe='')}", {**details, "args": args})

    def submit_plan(self, plan: Json) -> Json:
        return self._submit("/plans", plan)

    def get(self, proposal: Json | int) -> Json:
        return self._on(proposal, "")

    def wait(self, proposal: Json | int, timeout: float | None = None) -> Json:
        """Returns once it is neither waiting for a decision nor running. It outlasts a restart of the server."""
        deadline = time.monotonic() + (float("inf") if timeout is None else timeout)
        while _is_waiting(now := self._poll(proposal, min(50, deadline - time.monotonic()))):
            if time.monotonic() >= deadline:
                raise TimeoutError(f"Proposal #{now['id']} is still {now['status']}.")
        return now

    def decide(self, proposal: Json, verdict: str, reason: str | None = None) -> Json:
        """Takes a personal token, or the key of a reviewing agent."""
        return self._on(proposal, "/decisions", {"verdict": verdict, "hash": proposal["hash"], "reason": reason})

    def approve(self, proposal: Json, reason: str | None = None) -> Json:
        return self.decide(proposal, "approve", reason)

    def revise(self, proposal: Json, envelope: Json | None = None) -> Json:
        return self._on(proposal, "/revisions", {"hash": proposal["hash"], "envelope": envelope}, patience=0)

    def withdraw(self, proposal: Json | int, reason: str | None = None) -> Json:
        return self._on(proposal, "/withdraw", {"reason": reason})

    def claim(self, proposal: Json, claim_id: str, **fields: Any) -> Json:
        return self._on(proposal, "/claim", {**fields, "claim_id": claim_id, "hash": proposal["hash"]})

    def report(self, proposal: Json | int, claim_id: str, outcome: str, result: Any = None) -> Json:
        return self._on(proposal, "/result", {"claim_id": claim_id, "outcome": outcome, "result": result})

    def commit(self, proposal: Json | int, args: Json | None = None) -> Json:
        """Has the server run an approved proposal. A repeat returns the first execution, with its receipt."""
        return self._run(proposal, "/execute", {"args": args})

    def settle(self, proposal: Json | int, rule: str) -> Json:
        """Commits it if the named rule now settles it."""
        return self._run(proposal, "/settle", {"rule": rule})

    def _run(self, proposal: Json | int, path: str, body: Json) -> Json:
        try:
            ended = self._on(proposal, path, body)
        except CountersignError as error:
            if error.code not in ("already_executed", "already_claimed"):
                raise
            ended = self.get(proposal)
        if _is_waiting(ended):
            ended = self.wait(ended)
        if not _has_run(ended):
            raise CountersignError({"code": ended["status"], "status": ended["status"], "message": ended["next"]})
        return cast(Json, ended["execution"])

    def _poll(self, proposal: Json | int, seconds: float) -> Json:
        now = self._on(proposal, f"?wait={max(0, seconds):.3f}", patience=5)
        if _is_waiting(now):
            # The server does not hold a wait for the agent that has the claim.
            time.sleep(0.5 if now["status"] == "executing" else 0.05)
        return now

    def _submit(self, path: str, body: Json) -> Json:
        # A key of our own lets a lost request be repeated. It must not displace one that the caller chose.
        has_key = any(body.get(field) not in (None, "") for field in ("idempotency_key", "proposal_id"))
        return self._send(path, body, {} if has_key else {"Idempotency-Key": str(uuid.uuid4())}, 1)

    def _on(self, proposal: Json | int, path: str, body: Json | None = None, patience: int = 1) -> Json:
        number = proposal if isinstance(proposal, int) else proposal["id"]
        return self._send(f"/proposals/{number}{path}", body, {}, patience)

    def _send(self, path: str, body: Json | None, headers: dict[str, str], patience: int) -> Json:
        """Repeating a call is safe: each carries a key, a hash or a claim id by which the server knows it again."""
        request = urllib.request.Request(
            f"{self._url}/api/v1{path}",
            None if body is None else _dumps(body).encode(),
            {"Authorization": f"Bearer {self._key}", "Content-Type": "application/json", **headers},
        )
        tries = 0
        while True:
            status, retry_after, answer = self._exchange(request)
            if 200 <= status < 300 and answer:
                return answer
            if status not in _MAY_PASS or tries >= patience * self._retries:
                unreachable = {"code": "unreachable", "message": f"Countersign cannot be reached at {self._url}."}
                raise CountersignError(answer if "code" in answer else unreachable)
            time.sleep(max(retry_after, min(5, 0.25 * 2**tries)))
            tries += 1

    def _exchange(self, request: urllib.request.Request) -> tuple[int, int, Json]:
        try:
            try:
                response = self._opener.open(request, timeout=_SILENCE_LIMIT)
            except urllib.error.HTTPError as refusal:
                response = refusal
            with response:
                text, retry_after = response.read(), response.headers.get("Retry-After", "")
            is_json = response.headers.get_content_type() == "application/json"
            answer = json.loads(text, parse_float=_number) if is_json else {}
            return response.status, int(retry_after) if retry_after.isdigit() else 0, answer
        except (OSError, http.client.HTTPException):
            return 0, 0, {}


def _submit_or_revise(client: Countersign, envelope: Json) -> Json:
    """A call with the key of a proposal that is stuck is its next revision."""
    if key := envelope.get("idempotency_key"):
        query = urllib.parse.urlencode({"idempotency_key": key, "status": "needs_revision,stale,expired,failed"})
        for stuck in client._send(f"/proposals?{query}", None, {}, 1)["items"]:
            try:
                return client.revise(stuck, envelope)
            except CountersignError as error:
                # Another call has just revised it, or it turned out to have run.
                if error.code not in ("hash_mismatch", "already_executed"):
                    raise
    return client.propose(envelope)


def _why_not(proposal: Json) -> str:
    number, status, reason = proposal["id"], proposal["status"], proposal["status_reason"]
    if status == "unknown":
        return f"Proposal #{number} may or may not have been carried out. Do not try again: a person will find out."
    what = _NOT_DONE.get(status, f"has the status {status}.")
    return f"Not done: proposal #{number} {what}" + (f" Reason: {reason}" if reason else "")


# A gated call is written once, as the steps that it asks for, and is driven with or without an event loop.
_Steps = Generator[Callable[[], Any], Any, Any]


def _drive(steps: _Steps) -> Any:
    resume: Callable[[Any], Callable[[], Any]] = steps.send
    value: Any = None
    while True:
        try:
            step = resume(value)
        except StopIteration as end:
            return end.value
        try:
            resume, value = steps.send, step()
        except BaseException as error:
            resume, value = steps.throw, error


async def _drive_async(steps: _Steps) -> Any:
    resume: Callable[[Any], Callable[[], Any]] = steps.send
    value: Any = None
    while True:
        try:
            step = resume(value)
        except StopIteration as end:
            return end.value
        try:
            resume, value = steps.send, await asyncio.to_thread(step)
            if inspect.isawaitable(value):
                value = await value
        except BaseException as error:
            resume, value = steps.throw, error


def gate(
    target: str,
    operation: str | None = None,
    *,
    client: Countersign | None = None,
    describe: Callable[[Json], Json] | None = None,
    key: Callable[[Json], str] | None = None,
    rechecks: Mapping[str, Callable[[Json], Any]] | None = None,
    exclude: tuple[str, ...] = ("self", "cls"),
    timeout: float | None = None,
    lease_seconds: int | None = None,
) -> Callable[[Tool], Tool]:
    """Makes a function run once, and only with approved arguments, which a reviewer may have edited.

    When it does not run, the call returns text that tells a model why. The action is its arguments by name, but
    for those in `exclude`. `describe` adds fields to the envelope. Calls with the same `key` run once, and all
    return that result. After `timeout` seconds without a decision, it raises TimeoutError.
    """
    if not isinstance(target, str):
        raise TypeError('Name the target, as in @gate("stripe").')
    checks, patience = dict(rechecks or {}), float("inf" if timeout is None else timeout)

    def clearance(server: Countersign, proposal: Json, sent: Json, claim_id: str) -> _Steps:
        deadline = time.monotonic() + patience
        while _is_waiting(proposal) or proposal["status"] == "approved":
            if proposal["status"] == "approved" and not _is_waiting(proposal):
                operations = (one["target_system"]["operation"] for one in (sent, proposal["envelope"]))
                if len(set(map(_folded, operations))) > 1:
                    break
                approved, attested = _like(proposal["envelope"]["action"], sent["action"]), []
                for condition in (one["condition"] for one in proposal["rechecks"] if one["answered_by"] == "executor"):
                    if condition in checks:
                        passed = yield functools.partial(checks[condition], approved)
                        attested.append({"condition": condition, "passed": passed})
                try:
                    claim = functools.partial(server.claim, rechecks=attested, lease_seconds=lease_seconds)
                    return (yield functools.partial(claim, proposal, claim_id))
                except CountersignError as error:
                    if error.code not in _MOVED_ON:
                        raise
            elif time.monotonic() >= deadline:
                raise TimeoutError(f"Proposal #{proposal['id']} was not decided in time.")
            # Short, since a thread that is waiting cannot be cancelled.
            proposal = yield functools.partial(server._poll, proposal, min(10, deadline - time.monotonic()))
        return proposal

    def report(server: Countersign, proposal: Json, claim_id: str, outcome: str, result: Any) -> None:
        # The function has run by now. If the report cannot be made, the lease lapses and a person is asked.
        for attempt in (result, None):
            with contextlib.suppress(CountersignError, TypeError, ValueError, RecursionError):
                server.report(proposal, claim_id, outcome, attempt)
                return

    def decorate(function: Tool) -> Tool:
        signature = inspect.signature(function)

        def steps(args: tuple[Any, ...], kwargs: Json) -> _Steps:
            server, claim_id, bound = client or Countersign(), str(uuid.uuid4()), signature.bind(*args, **kwargs)
            bound.apply_defaults()
            action = {name: value for name, value in bound.arguments.items() if name not in exclude}
            details = describe(action) if describe else {}
            envelope = {
                **details,
                **({"idempotency_key": key(action)} if key else {}),
                "target_system": {"name": target, "operation": operation or function.__name__},
                "action": action,
                "state_rechecks": [*details.get("state_rechecks", []), *({"condition": name} for name in checks)],
            }
            proposal = yield functools.partial(_submit_or_revise, server, envelope)
            try:
                proposal = yield from clearance(server, proposal, envelope, claim_id)
            except (TimeoutError, KeyboardInterrupt, asyncio.CancelledError):
                # With a key, a later call takes it up again.
                if not envelope.get("idempotency_key"):
                    with contextlib.suppress(CountersignError):
                        yield functools.partial(server.withdraw, proposal, "The agent stopped waiting.")
                raise
            if _has_run(proposal):
                return proposal["execution"]["result"]
            if proposal["status"] == "needs_revision" and not envelope.get("idempotency_key"):
                # With no key, the next call cannot find it again.
                yield functools.partial(server.withdraw, proposal, proposal["status_reason"])
            if proposal["status"] != "executing":
                return _why_not(proposal)

            approved = _like(proposal["envelope"]["action"], action)
            try:
                if approved.keys() != action.keys():
                    raise NoEffectError("A reviewer added or removed an argument, which this function cannot take.")
                bound.arguments.update(approved)
                result = yield functools.partial(function, *bound.args, **bound.kwargs)
            except Exception as error:
                outcome = "failed" if isinstance(error, NoEffectError) else "unknown"
                yield functools.partial(report, server, proposal, claim_id, outcome, {"error": repr(error)})
                raise
            yield functools.partial(report, server, proposal, claim_id, "succeeded", result)
            return result

        async def gated_async(*args: Any, **kwargs: Any) -> Any:
            return await _drive_async(steps(args, kwargs))

        def gated(*args: Any, **kwargs: Any) -> Any:
            return _drive(steps(args, kwargs))

        return cast(Tool, functools.wraps(function)(gated_async if inspect.iscoroutinefunction(function) else gated))

    return decorate
