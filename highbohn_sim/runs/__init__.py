"""Run folders: what a run reads, what it has played so far and what it has found."""
