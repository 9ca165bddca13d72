"""Families in which something that was taught stops being true.

The old state is taught, not planted, so it lives in the agent's own words. Every probe also depends on
something that the update left alone, and every update comes with hearsay.
"""
