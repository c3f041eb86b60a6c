"""`highbohn tune`."""
