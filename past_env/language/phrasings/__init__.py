"""The ways to word each statement and request."""
