"""The families in which a plan has to be worked out and then repaired, and is graded by its cost."""
