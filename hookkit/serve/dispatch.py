"""`hookkit EVENT`: payload in, reply out, and a right answer whatever goes wrong."""

from __future__ import annotations

import sys

from hookkit.effects import passes, settle
from hookkit.engine import decide
from hookkit.errors import HookkitError, describe
from hookkit.hosts import identify, unknown
from hookkit.model import folders, pass_prompt
from hookkit.model.context import Context
from hookkit.model.host import Host, Reply
from hookkit.model.outcome import Outcome
from hookkit.serve import failures, plans
from hookkit.system import files, json, paths

if sys.platform == "win32":
    from hookkit.system.windows import detach

PAYLOAD_LIMIT = 64 << 20
_UNWANTED_LIMIT = 1 << 20


def dispatch(event: str, arguments: list[str], cache: str | None, handed: bytes | None = None) -> int:
    """`handed` is the payload, if another process has read it."""
    host = identify.named("gemini" if event in identify.EVENT_NAMES else "claude")  # Until the payload says.
    event = identify.EVENT_NAMES.get(event, event)
    rules_file, plan, broken = "", None, None
    try:
        rules_file = _rules_file(arguments)
        plan = plans.plan_for(event, rules_file, cache)
    except Exception as error:
        broken = describe(error)
    try:
        data = handed or _read(PAYLOAD_LIMIT if plan or broken else _UNWANTED_LIMIT)
        if data is None and not (plan or broken):
            return 0
        payload = _parsed(data)
        if sys.platform == "win32" and plan and not handed and (row := host.event(event)) and row.has("last"):
            # The host will not wait for this call, and on Windows it cannot move away later on.
            return detach.relay(lambda: dispatch(event, arguments, cache, data))
        host = identify.named(identify.sender(event, payload))
        request = host.decode(event, payload, rules_file)
        if request.event != event and not broken:  # Some agents have one event for success and failure.
            plan = plans.plan_for(request.event, rules_file, cache)
        context = Context(rules_file, request, host.before_run)
        outcome = decide.decide(plan, request, context) if plan else Outcome(request, context)
        if request.host == "unknown" and plan and plan["guards"]:
            unknown.own_up(outcome)
        is_passing = not broken and _mind_passes(outcome, host)
        has_lapsed = host.watch_wiring(outcome)
        if broken and host.event(event):
            failures.rules_broken(outcome, broken, host)
        elif plan and plan["unwired"]:
            failures.wiring_stale(outcome, plan["unwired"])
        elif not (plan or has_lapsed or is_passing):
            return 0
        return _conclude(outcome, host)
    except Exception as error:
        is_guarded = bool(broken or (plan and plan["guards"]))
        return _emit(failures.call_failed(event, rules_file, is_guarded, error, host))


def _is_refused_call(outcome: Outcome, host: Host) -> bool:
    """A question that the host cannot put is a refusal too."""
    event = host.event(outcome.request.event)
    return bool(event and event.has("gate") and (outcome.texts["deny"] or not event.takes("ask")))


def _rules_file(arguments: list[str]) -> str:
    if not arguments:
        return folders.rules_beside(sys.argv[0])
    option, *rest = arguments[0].split("=", 1) + arguments[1:]
    if option != "--rules" or len(rest) != 1:
        raise HookkitError("usage: hookkit EVENT [--rules FILE]")
    return paths.join(paths.resolve(paths.parent(rest[0])), paths.name(rest[0]))


def _read(limit: int) -> bytes | None:
    """None if there is more than `limit`. The rest is read too, or the host would get a broken pipe."""
    if files.is_terminal(0):
        raise HookkitError("it belongs on stdin, as JSON; `hookkit explain` tries rules by hand")
    data = files.read_all(0, limit + 1)
    if len(data) <= limit:
        return data
    files.drain(0)
    return None


def _parsed(data: bytes | None) -> json.JsonObject:
    if data is None:
        raise HookkitError("it is larger than the limit of 64 MiB")
    try:
        payload = json.loads(data.decode("utf-8", "replace"))
    except (ValueError, RecursionError) as error:
        raise HookkitError(f"it is not JSON ({error})") from None
    if not isinstance(payload, dict):
        raise HookkitError("it is not a JSON object")
    return payload


def _mind_passes(outcome: Outcome, host: Host) -> bool:
    """Returns whether the call asks for a pass. One that cannot be stored leaves the refusal standing."""
    request = outcome.request
    prompt = request.payload.get("prompt")
    is_asking = isinstance(prompt, str) and "pass" in prompt[:40].lower() and pass_prompt.is_one(prompt)
    try:
        if is_asking and request.event == host.vocabulary().prompt:
            passes.grant(outcome)
        elif (outcome.texts["deny"] or outcome.texts["ask"]) and _is_refused_call(outcome, host):
            passes.review_refusal(outcome)
    except OSError as error:
        if is_asking:
            outcome.problem(None, "no pass was given", error)
    return is_asking


def _conclude(outcome: Outcome, host: Host) -> int:
    is_recording = outcome.context.env("HOOKKIT_RECORD") == "1"
    if not (
        outcome.firings
        or outcome.trials
        or outcome.problems
        or outcome.texts["tell"]
        or outcome.context.opened_state
        or is_recording
    ):
        return 0
    wait_for_retry = settle.settle(outcome, host, is_recording)
    status = _emit(host.encode(outcome))
    if wait_for_retry and (text := wait_for_retry()):
        return _emit(host.encode_retry(text))
    return status


def _emit(reply: Reply) -> int:
    status, stdout, stderr = reply
    for descriptor, text in ((1, stdout), (2, stderr)):
        if text:
            try:
                files.write_all(descriptor, text.encode("utf-8", "replace") + b"\n")
            except OSError:
                return status or 1
    return status
