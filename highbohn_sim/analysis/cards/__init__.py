"""The commands that judge the cards and the seats, and the experiments that they share."""
