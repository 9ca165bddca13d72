"""Reading mail: mbox files, single messages and Maildir folders.

When several people write from one address, each mail keeps its sender's name. `Reply-To` is left out, and so are
recipients with no address, such as Exchange's `/O=...`. An attached mail becomes a text attachment. In HTML, a link
keeps only its words, and struck-out text is marked `~~like this~~`.
"""
