"""Ways in for other programs. Each needs an extra."""
