"""Grades a session by the net effects of the agent's calls."""
