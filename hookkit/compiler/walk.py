"""What a compiled block can lead to."""

from __future__ import annotations

from hookkit.model.plan import Block, Run
from hookkit.words.actions import ACTIONS, ActionTrait


def following(run: Run) -> dict[str, Block]:
    blocks = {"then": run["then"], "relay": run["relay"], "passed": run["passed"], "failed": run["failed"]}
    return {name: block for name, block in blocks.items() if block}


def blocks_in(block: Block) -> list[Block]:
    """The block itself, and all that are inside it."""
    found = [block]
    if run := block["actions"].get("run"):
        for inner in following(run).values():
            found += blocks_in(inner)
    if block["counter"] and block["counter"]["exhausted"]:
        found += blocks_in(block["counter"]["exhausted"])
    return found


def action_names(block: Block) -> set[str]:
    return {name for inner in blocks_in(block) for name in inner["actions"]}


def can(block: Block, trait: ActionTrait) -> bool:
    for inner in blocks_in(block):
        for name in inner["actions"]:
            if trait in ACTIONS[name].traits:
                return True
    return False


def runs_in(block: Block) -> list[Run]:
    return [inner["actions"]["run"] for inner in blocks_in(block) if "run" in inner["actions"]]
