"""`highbohn study`."""
