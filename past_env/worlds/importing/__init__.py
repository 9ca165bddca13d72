"""`past-env import`: real mail, calendars, contacts and text files become a world file.

`importer.py` runs an import. `sources.py` hands each file to its reader in `mail/`, `calendars/`, `vcards.py` or
`contact_tables.py`, and the readers add to one `ImportedRecords`. `anonymize/` swaps the names in the result, and
`output.py` writes it.
"""
