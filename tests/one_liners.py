"""Small programs, written one to a line."""


def lines(text):
    """` // ` stands for a line break."""
    return [line.strip().replace(" // ", "\n") + "\n" for line in text.strip().split("\n")]
