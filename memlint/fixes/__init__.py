"""Applies the edits that rules propose."""
