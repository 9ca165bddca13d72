"""The scripted baselines of the families that are graded by cost. They read only the text."""
