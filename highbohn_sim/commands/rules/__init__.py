"""Show and check rule sets."""
