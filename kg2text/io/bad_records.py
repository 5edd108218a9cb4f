"""What happens to a record that cannot be read."""

import logging

from kg2text.errors import UserError

logger = logging.getLogger(__name__)

MOST_NAMED = 10


class BadRecords:
    """Raises an error at the first bad record or, with `skip`, counts them and logs the first few."""

    def __init__(self, skip: bool = False) -> None:
        self.skip = skip
        self.count = 0

    def add(self, message: str) -> None:
        if not self.skip:
            raise UserError(message)
        self.count += 1
        if self.count <= MOST_NAMED:
            logger.warning("skipped %s", message)
