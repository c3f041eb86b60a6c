"""`highbohn balance`."""
