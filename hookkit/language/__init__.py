"""What the host offers, as tables: its events and its tools."""
