"""The words of the rule language, with their help. Validation and the JSON Schema both read these."""

from __future__ import annotations


class Word:
    """`shape` names the kind of value that the word takes."""

    def __init__(self, shape: str, help: str) -> None:
        self.shape = shape
        self.help = help


FILE_KEYS = {
    "include": Word("names", "Rules files, or hookkit:NAME for a preset. Their rules come first."),
    "off": Word("names", "The ids of rules to leave out. Wildcards work."),
    "list": Word("lists", "Named lists, which any file's conditions use as {{ list.NAME }}."),
    "not_secret": Word("names", "Files that `hookkit pack` may ship though they seem to hold a secret."),
    "not_shipped": Word("names", "Files that the plugin names but may lack, such as those made at run time."),
    "rule": Word("rules", "The rules. Every one that matches acts, in this order."),
}

RULE_KEYS = {
    "id": Word("name", "A name for messages, `off` and the log."),
    "on": Word("events", 'An event, a list of them, or "*" for all that are harmless to hook.'),
    "fires": Word("examples", "Inputs that the rule must match. `hookkit test` runs them."),
    "ignores": Word("examples", "Inputs that the rule must not match. `hookkit test` runs them."),
}

CONDITION_KEYS = {
    "if": Word("conditions", "Conditions that must all hold."),
    "unless": Word("conditions", "Any one of these cancels the match."),
}

# In the order in which one rule carries them out.
ACTIONS = {
    "set": Word("values", "Stores values for this session, read as state.NAME."),
    "add": Word("values", "Adds to a stored list, without repeats."),
    "deny": Word("text", "Blocks, with this reason. On Stop, sends the agent back to work."),
    "ask": Word("text", "Asks the person, with this reason."),
    "allow": Word("true", "Skips the permission prompt."),
    "context": Word("text", "Text for the model."),
    "tell": Word("text", "Text for the person."),
    "rewrite": Word("rewrite", "Changes fields of the tool's input and keeps the rest."),
    "reply": Word("reply", "Any other output field that the event has."),
    "log": Word("log", "Appends `line` to `file`. A table becomes one line of JSON."),
    "run": Word("argv", "Runs a program without a shell, with the payload on stdin."),
    "notify": Word("text", "A desktop or terminal notification."),
    "type": Word("texts", "Types each text into this session's tmux pane and submits it."),
    "keys": Word("keys", "Sends tmux keys to this session's pane, one at a time."),
    "retry": Word("text", "Resumes the failed turn of an interactive session, with this text."),
    "exit": Word("exit", "Ends the session through tmux. A text is the reason why it failed."),
}
ANSWERS = ("deny", "ask", "allow", "context", "rewrite", "retry")  # Only some events take these.
KEYSTROKES = ("type", "keys", "exit")
DELAYABLE = (*KEYSTROKES, "notify", "retry")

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

SUBJECTS = {
    "tool": Word("tool", 'The tool\'s name. "Edit|Write" matches either.'),
    "command": Word("command", 'A program that the shell line really runs: "git push -f|--force".'),
    "piped_to": Word("command", "A program later in the same pipeline."),
    "path": Word("path", "A file that the call names."),
    "writes": Word("path", "A file that the call changes."),
    "content": Word("value", "The new text, whichever editing tool writes it."),
    "branch": Word("value", "The git branch where the call takes effect."),
    "exists": Word("glob", "Holds if this path or glob exists, starting at the project."),
    "env": Word("named", "An environment variable, as env.NAME."),
    "state": Word("named", "A value stored by `set` or `add`, as state.NAME."),
    "session": Word("named", "A fact about the session, as session.NAME."),
}
SCOPED = ("command", "piped_to", "path", "writes", "branch")  # Judged for each command and path.

RUN_RESULTS = {
    "output": Word("value", "What `run` wrote to stdout and stderr."),
    "status": Word("value", "The exit status of `run`; 124 after a timeout."),
}
TEMPLATE_NAMES = ("match", "count", "now", "payload", "project", "plugin", "data")

TESTS = {
    "regex": Word("names", "A Python regular expression, searched for. Write it in single quotes."),
    "contains": Word("names", "Text that the value contains."),
    "is": Word("literal", "The exact value, with no wildcards."),
    "above": Word("number", "The value is a greater number."),
    "below": Word("number", "The value is a smaller number."),
    "ignore_case": Word("flag", "Makes regex, contains and is ignore letter case."),
}
