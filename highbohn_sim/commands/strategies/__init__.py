"""`highbohn strategies`."""
