"""A shop's text on a terminal. Ids and names come from files and visitors, so they must not drive it."""

HARMLESS = "\xa0\u200c\u200d"
"""The no-break space and the joiners, which ordinary names hold."""


def printable(text: str) -> str:
    """The text with its control characters spelled out."""
    if text.isprintable():
        return text
    return "".join(sign if sign.isprintable() or sign in HARMLESS else repr(sign)[1:-1] for sign in text)
