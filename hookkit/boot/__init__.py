"""From the executable file to running code: the launcher, the code cache and its loader."""
