"""World files: a workspace and a chain, written by hand in YAML or JSON."""
