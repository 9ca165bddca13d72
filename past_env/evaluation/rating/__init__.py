"""Adaptive testing in the apprentice suite: the level at which an agent gets half of `reference`'s gain."""
