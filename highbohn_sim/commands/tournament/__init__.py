"""`highbohn tournament`."""
