"""`highbohn compare`."""
