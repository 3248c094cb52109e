"""How long work tells a person where it stands."""


class Progress:
    """Receives news of a run. This one says nothing; override what you want to show."""

    def note(self, message: str) -> None:
        """Something the user should know."""

    def stage(self, title: str) -> None:
        """A new piece of work begins."""

    def confirm(self, question: str) -> bool:
        """Asks for consent. With nobody there to give it, the answer is no."""
        return False

    def advance(self, fraction: float, detail: str, seconds_left: float | None) -> None:
        """The current stage has got this far."""
