"""Mastering tools: choosing and calling them, learning them without their documents, and improving them."""
