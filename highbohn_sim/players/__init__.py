"""The strategies that ship with the program. Each is written like a plug-in."""
