"""The mod: a script in the host that draws the row and submits prompts, and both ends of the talk with it."""
