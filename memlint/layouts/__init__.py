"""Where each host keeps memory, and how much of it loads."""
