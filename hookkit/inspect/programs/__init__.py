"""What is known of each program, and how that sorts its words."""
