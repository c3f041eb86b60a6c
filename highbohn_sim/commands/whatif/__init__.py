"""`highbohn whatif`."""
