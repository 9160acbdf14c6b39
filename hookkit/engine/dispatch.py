"""`hookkit EVENT`: payload in, reply out, and a right answer whatever goes wrong."""

from __future__ import annotations

import posix
import sys

from hookkit.engine import plans
from hookkit.engine.call import Call
from hookkit.engine.evaluate import evaluate
from hookkit.engine.outcome import Outcome
from hookkit.errors import HookkitError, describe
from hookkit.lean import env, files, json, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookkit.engine.call import Data

PAYLOAD_LIMIT = 64 << 20
_UNWANTED_LIMIT = 1 << 20
_DRAIN_LIMIT = 1 << 31


def dispatch(event: str, arguments: list[str], cache: str | None) -> int:
    rules_file, plan, broken = "", None, None
    try:
        rules_file = _rules_file(arguments)
        plan = plans.plan_for(event, rules_file, cache)
    except Exception as error:
        broken = describe(error)
    try:
        data = _read(PAYLOAD_LIMIT if plan or broken else _UNWANTED_LIMIT)
        if data is None and not (plan or broken):
            return 0
        outcome = Outcome(Call(event, _decode(data), rules_file))
        has_lapsed = False
        if event in ("ConfigChange", "UserPromptSubmit"):
            from hookkit.engine.lapse import watch

            has_lapsed = watch(outcome)
        if broken:
            from hookkit.engine.failures import rules_broken

            return _conclude(outcome) if rules_broken(outcome, broken) else 0
        if plan is None:
            return _conclude(outcome) if has_lapsed else 0
        evaluate(plan, outcome)
        if plan["unwired"]:
            from hookkit.engine.failures import wiring_stale

            wiring_stale(outcome, plan["unwired"])
        return _conclude(outcome)
    except Exception as error:
        from hookkit.engine.failures import call_failed

        return _emit(*call_failed(event, rules_file, bool(broken or (plan and plan["guards"])), error))


def _rules_file(arguments: list[str]) -> str:
    if not arguments:
        return plans.beside(sys.argv[0])
    option, *rest = arguments[0].split("=", 1) + arguments[1:]
    if option != "--rules" or len(rest) != 1:
        raise HookkitError("usage: hookkit EVENT [--rules FILE]")
    return paths.join(paths.resolve(paths.parent(rest[0])), paths.name(rest[0]))


def _read(limit: int) -> bytes | None:
    """None if there is more than `limit`. The rest is read too, or the host would get a broken pipe."""
    if posix.isatty(0):
        raise HookkitError("it belongs on stdin, as JSON; `hookkit explain` tries rules by hand")
    data = files.read_all(0, limit + 1)
    if len(data) <= limit:
        return data
    drained = 0
    while drained < _DRAIN_LIMIT and (chunk := posix.read(0, 1 << 20)):
        drained += len(chunk)
    return None


def _decode(data: bytes | None) -> Data:
    if data is None:
        raise HookkitError("it is larger than the limit of 64 MiB")
    try:
        payload = json.loads(data.decode("utf-8", "replace"))
    except (ValueError, RecursionError) as error:
        raise HookkitError(f"it is not JSON ({error})") from None
    if not isinstance(payload, dict):
        raise HookkitError("it is not a JSON object")
    return payload


def _conclude(outcome: Outcome) -> int:
    recording = env.get("HOOKKIT_RECORD") == "1"
    if not (outcome.firings or outcome.problems or outcome.call.stored or recording):
        return 0
    from hookkit.effects.settle import settle
    from hookkit.engine.reply import answer

    retry = settle(outcome, recording)
    status = _emit(*answer(outcome))
    return _emit(2, "", text) if retry and (text := retry()) else status


def _emit(status: int, stdout: str, stderr: str) -> int:
    for descriptor, text in ((1, stdout), (2, stderr)):
        if text:
            try:
                files.write_all(descriptor, text.encode("utf-8", "replace") + b"\n")
            except OSError:
                return status or 1
    return status
