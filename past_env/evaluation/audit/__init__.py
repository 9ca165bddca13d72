"""The checks that a family or a world file must pass before its figures mean anything."""
