"""Starting Claude Code: its options, how it takes a prompt, and what it may ask first."""

from __future__ import annotations

import re

from hookkit.system.portable import os

ANY = 1 << 20
# The fewest and the most values of each option. An unknown one may have any number.
_ARITIES = {
    (0, 0): """-p --print -c --continue --fork-session --verbose --chrome
        --no-chrome --ide --brief --restricted --strict-mcp-config --disable-slash-commands
        --dangerously-skip-permissions --allow-dangerously-skip-permissions
        --exclude-dynamic-system-prompt-sections""",
    (1, 1): """-r --resume --session-id --from-pr -n --name --model --fallback-model --effort
        --agent --agents --autocompact --debug-file --permission-mode --plugin-dir --plugin-url --settings
        --setting-sources --system-prompt --system-prompt-file --system-prompt-snapshot
        --append-system-prompt --append-system-prompt-file --remote-control-session-name-prefix""",
    (0, 1): "-d --debug -w --worktree --remote-control --prompt-suggestions --teleport",
    (1, ANY): """--add-dir --allowedTools --allowed-tools --disallowedTools --disallowed-tools --tools
        --mcp-config --betas --file""",
}
_REFUSALS = {
    "works only with `claude -p`, and `hookkit auto` runs an interactive session": """--max-turns
        --max-budget-usd --json-schema --input-format --include-partial-messages --include-hook-events
        --replay-user-messages --forward-subagent-text --no-session-persistence --permission-prompts
        --permission-prompt-tool --allow-account-switch""",
    "switches hooks off, and without them the session would never end": "--bare --safe-mode",
    "moves the session to where `hookkit auto` cannot follow it": """--bg --background --cloud --desktop
        --environment --tmux""",
}
ARITY = {name: arity for arity, names in _ARITIES.items() for name in names.split()}
REFUSAL = {name: cause for cause, names in _REFUSALS.items() for name in names.split()}
NAMES_SESSION = {"-r", "--resume", "-c", "--continue", "--session-id", "--from-pr", "--teleport"}
PROMPT_LIMIT = 10 << 20  # The host's, for its stdin.
_LONGEST_ARGUMENT = 100_000
_COMMAND = re.compile(rb"\s*/[^\s/]+(?=\s|\Z)")
COMPLAINTS = {
    "trust": "asks whether to trust this folder",
    "api-key": "asks whether to use ANTHROPIC_API_KEY",
    "bypass": "asks for consent to bypass permissions",
    "offline": "cannot reach its servers; check the network and any proxy",
    "onboarding": "has never been set up; run `claude` once and log in",
    "login": "is not logged in; run `claude` and log in",
}


def split_prompt(prompt: bytes) -> tuple[list[str], bytes]:
    """The host's last arguments and its stdin, which it joins with a newline.

    Stdin takes any size, stays out of `ps`, and is never read as an option or a subcommand. But only
    an argument is run as a /command.
    """
    if not (command := _COMMAND.match(prompt)):
        return [], prompt
    cut = prompt.find(b"\n", command.end(), -1)
    cut = len(prompt) if cut < 0 else cut
    if cut > _LONGEST_ARGUMENT:
        cut = command.end()  # Any white space parts a command from its arguments.
    return ["--", os.fsdecode(prompt[:cut].replace(b"\0", b""))], prompt[cut + 1 :]
