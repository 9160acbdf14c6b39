"""The agents that call hookkit, a folder for each."""
