"""`highbohn strategies`."""

import typer

app = typer.Typer(help="List, start and check strategies.")
