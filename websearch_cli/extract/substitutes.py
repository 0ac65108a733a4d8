"""To be removed with its call."""


def refuse_shell(text: str) -> None:
    """To be removed with its call."""
