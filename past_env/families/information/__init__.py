"""Families in which the answer is already in a noisy store.

A probe gives no hint to look, and its workspace offers a plausible default that is wrong. Teaching is about
other records.
"""
