"""What one request may cost. docs/workbench.md lists these."""

BODY_BYTES = 16_384
URL_BYTES = 32_768
RESULT_BYTES = 5_000_000
KBS_COMPARED = 4
#: Requests that may wait for a worker, and for how long.
WAITING, WAIT_SECONDS = 64, 10
#: For one request, by default. A remote KB has a pace to keep.
SECONDS, REMOTE_SECONDS = 30, 120


class Refusal(Exception):
    """Why a request gets no result."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(status, message)
        self.status, self.message = status, message

    @property
    def headers(self) -> dict[str, str]:
        return {"Retry-After": str(WAIT_SECONDS)} if self.status == 503 else {}
