"""Immutable records and state, the clock, named random streams and the tool decorator."""
