"""Rules that ship inside the bundle, included as `hookkit:NAME`."""
