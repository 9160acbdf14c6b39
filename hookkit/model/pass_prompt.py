"""The prompt with which a person asks for a one-time pass."""

PROMPT = "hookkit pass"


def is_one(prompt: object) -> bool:
    return isinstance(prompt, str) and len(prompt) < 40 and " ".join(prompt.lower().split()) == PROMPT
