"""`highbohn position`."""
