"""Reading address books: vCards and tables."""
