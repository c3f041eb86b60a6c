"""The networks of the learned player: features, layers, files and fitting."""
