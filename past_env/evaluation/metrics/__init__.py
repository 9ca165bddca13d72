"""Turns played chains into figures, intervals and warnings."""
