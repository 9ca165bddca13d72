"""Reading mail: mbox files, single messages and Maildir folders."""
