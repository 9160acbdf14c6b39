"""What a compiled block can lead to."""

from __future__ import annotations

from collections.abc import Iterator

from hookkit.model.plan import Block, Run
from hookkit.words.actions import ActionTrait, having


def following(run: Run) -> dict[str, Block]:
    blocks = {"then": run["then"], "relay": run["relay"], "passed": run["passed"], "failed": run["failed"]}
    return {name: block for name, block in blocks.items() if block}


def blocks_in(block: Block) -> Iterator[Block]:
    """The block itself, and all that are inside it."""
    yield block
    if run := block["actions"].get("run"):
        for inner in following(run).values():
            yield from blocks_in(inner)
    if block["counter"] and block["counter"]["exhausted"]:
        yield from blocks_in(block["counter"]["exhausted"])


def action_names(block: Block) -> set[str]:
    return {name for inner in blocks_in(block) for name in inner["actions"]}


def can(block: Block, trait: ActionTrait) -> bool:
    return not action_names(block).isdisjoint(having(trait))


def runs_in(block: Block) -> list[Run]:
    return [inner["actions"]["run"] for inner in blocks_in(block) if "run" in inner["actions"]]
