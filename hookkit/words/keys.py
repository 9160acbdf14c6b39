"""The keys that give a rules file its structure, with their help."""

from __future__ import annotations


class Word:
    """`shape` names the kind of value that the word takes."""

    def __init__(self, shape: str, help: str) -> None:
        self.shape = shape
        self.help = help


FILE_KEYS = {
    "include": Word("names", "Rules files, or hookkit:NAME for a preset. Their rules come first."),
    "off": Word("names", "The ids of rules to leave out. Wildcards work."),
    "mode": Word("modes", 'Changes rules by id, with wildcards: "deny", "ask", or "trial" to only log.'),
    "list": Word("lists", "Named lists, which any file's conditions use as {{ list.NAME }}."),
    "not_secret": Word("names", "Files that `hookkit pack` may ship though they seem to hold a secret."),
    "not_shipped": Word("names", "Files that the plugin names but may lack, such as those made at run time."),
    "rule": Word("rules", "The rules. Every one that matches acts, in this order."),
}

RULE_KEYS = {
    "id": Word("name", "A name for messages, `off` and the log."),
    "description": Word("name", "What the rule is for. `hookkit list` shows it."),
    "on": Word("events", 'An event, a list of them, or "*" for all that are harmless to hook.'),
    "pressed": Word("button", "Makes the rule's cell a button, and gives the actions of a press."),
    "fires": Word("examples", "Inputs that the rule must match. `hookkit test` runs them."),
    "ignores": Word("examples", "Inputs that the rule must not match. `hookkit test` runs them."),
}

CONDITION_KEYS = {
    "if": Word("conditions", "Conditions that must all hold."),
    "unless": Word("conditions", "Any one of these cancels the match."),
}

RUN_KEYS = {
    "timeout": Word("duration", "How long `run` may take; 60 s by default."),
    "background": Word("flag", "Starts `run` and returns at once."),
    "passed": Word("outcome", "Actions taken if `run` exits with 0."),
    "failed": Word("outcome", "Actions taken if `run` exits with another status, or times out."),
}

COUNTING_KEYS = {
    "max": Word("count", "Act at most this many times in a session."),
    "per": Word("template", 'One count for each value, such as "{{ path }}".'),
    "reset": Word("resets", 'Events that zero the count. "prompt" is a prompt that a person sent.'),
    "exhausted": Word("actions", "What to do instead, on each match past `max`."),
    "wait": Word("durations", "Delays type, keys, retry, exit, notify and a background run."),
}

TESTS = {
    "regex": Word("names", "A Python regular expression, searched for. Write it in single quotes."),
    "contains": Word("names", "Text that the value contains."),
    "is": Word("literal", "The exact value, with no wildcards."),
    "above": Word("number", "The value is a greater number."),
    "below": Word("number", "The value is a smaller number."),
    "every": Word("number", "The value is a multiple of this number."),
    "ignore_case": Word("flag", "Makes regex, contains and is ignore letter case."),
}
