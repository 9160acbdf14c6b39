"""`hookkit Bridge`: what the mod asks that is no event, on stdin, and the answer on stdout."""

from __future__ import annotations

import sys

from hookkit.errors import HookkitError, describe
from hookkit.hosts.claude.mod import receiver
from hookkit.model import folders
from hookkit.model.plan import Plan
from hookkit.serve import plans
from hookkit.system import files, json

_QUESTION_LIMIT = 1 << 16


def serve(cache: str | None) -> int:
    rules_file = folders.rules_beside(sys.argv[0])
    are_broken = False

    def plan_for(event: str) -> Plan | None:
        nonlocal are_broken
        try:
            return None if are_broken else plans.plan_for(event, rules_file, cache)
        except HookkitError:
            are_broken = True  # The hooks tell the person.
            return None

    try:
        question = json.table(json.from_file(files.read_all(0, _QUESTION_LIMIT)))
        answer = receiver.answer(question, folders.own_folder(rules_file), rules_file, plan_for)
    except (OSError, ValueError) as error:
        files.write_all(2, f"hookkit: {describe(error)}\n".encode("utf-8", "replace"))
        return 1
    files.write_all(1, json.dumps(answer).encode())
    return 0
