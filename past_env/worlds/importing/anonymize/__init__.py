"""`--anonymize`: finding the names in an import, and swapping them for made-up ones."""
