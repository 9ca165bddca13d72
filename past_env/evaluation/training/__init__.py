"""Whole chains as rollouts for a trainer of language models."""
