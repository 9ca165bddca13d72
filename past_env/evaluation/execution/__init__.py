"""Plays agents through chains, in this process or in others."""
