"""`highbohn simulate`."""
