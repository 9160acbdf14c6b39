"""What a call does: the commands of a line, and the files that they touch."""
