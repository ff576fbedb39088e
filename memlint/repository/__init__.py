"""What the project's files and git history say. Every call to git is made here."""
