"""The errors that tempqa raises on purpose."""


class TempQAError(Exception):
    """The base of every error below. Its message is written for the user."""


class InputError(TempQAError, ValueError):
    """A question, λ, file or option is at fault. The command line exits with 2."""


class NotAnIri(InputError):
    """It may be the user's, or come from a store that is damaged."""


class KBError(TempQAError):
    """The knowledge base could not be read, written or queried. The command line exits with 3."""


class LimitError(KBError):
    """One question needs more time, memory or facts than is allowed. The KB itself is sound."""
