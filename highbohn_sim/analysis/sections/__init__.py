"""The findings, charts and tables that several commands' reports share."""
