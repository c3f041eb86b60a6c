"""Is A better than B?

Each takes the same seat on the same deals, against balanced unless told otherwise. It stops
once the answer is clear, or after --games (a million).
"""
