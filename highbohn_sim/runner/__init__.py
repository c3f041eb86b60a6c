"""Plays batches of games on threads or a cluster, and keeps their totals safe."""
