"""The prompt with which a person asks for a one-time pass."""

PROMPT = "hookkit pass"


def is_one(prompt: object) -> bool:
    """It may be pasted with its quotes, or end as a sentence does."""
    if not isinstance(prompt, str) or len(prompt) >= 40:
        return False
    return " ".join(prompt.lower().split()).strip("`'\".! ") == PROMPT
