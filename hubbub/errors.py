"""The error that users can mend themselves."""


class InputError(ValueError):
    """Bad input or options. The message gives the cause and the remedy; the CLI exits with 2."""
