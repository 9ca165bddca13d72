"""Statements and requests, and the phrasebook that turns them into sentences and back."""
