"""Refuse work that would exhaust memory or never end, before any of it is done."""

MAX_BYTES = 4 * 2**30
MAX_OPERATIONS = 1e14
QUICK = 4e9  # steps of the vector lanes: about a second
SMALL_SAMPLE = 20_000  # below it, gaps are wide, local optima are many and starts are cheap
BYTES_PER_EXAMPLE = 100
MAX_EXAMPLES = 40_000_000


class TooLargeError(ValueError):
    """The input is past the method's memory or work limit.

    >>> planelearn.learn(lambda count, rng: None, epsilon=1e-9)
    Traceback (most recent call last):
    planelearn.limits.TooLargeError: too large for ...
    """

    cause = ""  # the message, without its advice
    of_memory = False


def check_limits(
    method: str, memory: float, operations: float, most: float = MAX_OPERATIONS
) -> None:
    if memory > MAX_BYTES:
        excess = f"about {memory / 2**30:.3g} GiB of memory; the limit is {MAX_BYTES // 2**30} GiB"
    elif operations > most:
        excess = f"about {operations:.1e} operations; the limit is {most:.0e}"
    else:
        return
    cause = f"too large for {method}: it would need {excess}"
    advice = "Use fewer points, a smaller net, a larger epsilon or another method"
    error = TooLargeError(f"{cause}. {advice}")
    error.cause, error.of_memory = cause, memory > MAX_BYTES
    raise error
