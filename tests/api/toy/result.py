from typing import TypedDict


class Result(TypedDict):
    games: int
    length: float
