"""What zsh reads or runs differently from bash. It loads only for a line that shows such a thing."""
