"""The parts for Linux and macOS that have another in `windows`."""
