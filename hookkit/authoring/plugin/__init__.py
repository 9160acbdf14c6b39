"""The files around a set of rules: the bundle, the wiring, the manifest and the zip."""
