"""How a simulated sequence can end early. The code under test can catch none of these."""


class Unmodelled(BaseException):
    """The code did something that the model knows nothing of, so the model must be taught."""


class Killed(BaseException):
    """The run's process is gone."""


class Violation(BaseException):
    def __init__(self, invariant, detail):
        super().__init__(f"{invariant}: {detail}")
        self.invariant = invariant
