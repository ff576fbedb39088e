"""Invoices."""

DAYS_TO_PAY = 30
