"""Families in which what carries over is a way of doing something.

In a routine, a wrong order, a skipped step or a wrong tool fails.
"""
