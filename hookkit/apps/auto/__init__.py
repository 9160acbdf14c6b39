"""`hookkit auto`: one unattended session, from its command line to its report."""
