"""Families in which the user says something once, and it matters later."""
