"""The one error that users are meant to see."""


class InputError(ValueError):
    """Bad input. The message names the value, the cause and the remedy."""


class OperatorError(InputError):
    """A mutation operator raised, or gave a value that no operator may give."""


class StorageError(InputError):
    """A run store, an output folder or a cluster cannot be used."""
