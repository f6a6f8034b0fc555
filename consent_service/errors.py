"""Failures that a caller can act on. HTTP turns them into problems, the CLI into one line."""


class ServiceError(Exception):
    status = 500

    def __init__(self, detail: str, field: str | None = None) -> None:
        super().__init__(f"{field}: {detail}" if field else detail)
        self.detail = detail
        self.field = field


class MalformedError(ServiceError):
    status = 400


class UnauthorizedError(ServiceError):
    status = 401


class ForbiddenError(ServiceError):
    status = 403


class NotFoundError(ServiceError):
    status = 404


class ConflictError(ServiceError):
    status = 409


class GoneError(ServiceError):
    status = 410


class TooLargeError(ServiceError):
    status = 413


class UnsupportedTypeError(ServiceError):
    status = 415


class InvalidError(ServiceError):
    status = 422


class RateLimitedError(ServiceError):
    status = 429


class UnavailableError(ServiceError):
    status = 503
