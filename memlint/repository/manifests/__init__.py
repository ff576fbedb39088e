"""What the project's manifests declare, now and in the past. They are parsed, and never run."""
