"""Collects rules, runs them on stores, and judges writes. It names no rule and no host."""
