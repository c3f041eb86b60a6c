"""One game at a time: following it step by step, showing it as a page, and advice on a move."""
