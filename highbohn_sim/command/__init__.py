"""What makes a command: its options, its entry in the registry, and a tool's answer."""
