"""claude-mem: a client for its worker, an audit of its database, and ingestion into Markdown."""
