"""Programs of their own that the bundle carries: `auto`, the status line and transcripts."""
