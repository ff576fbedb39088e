"""claude-mem: a client for its worker, an audit and pruning of its database, and ingestion into Markdown."""
