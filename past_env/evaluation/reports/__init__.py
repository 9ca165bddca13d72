"""A run as a page, as spreadsheets and as training data."""
