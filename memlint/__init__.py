"""A pytest-style rule engine for the memory of AI coding agents."""

__version__ = "0.1.0"
