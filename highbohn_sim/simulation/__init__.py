"""Playing many games: jobs and their batches, on threads or a cluster, added up in game order."""
