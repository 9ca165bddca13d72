"""Scripted agents for the apprentice suite. Like all the baselines, they go by the text alone."""
