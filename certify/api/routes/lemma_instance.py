"""A paper's statement on one instance: the premises are verified, and the steps are computed again."""

from certify.catalogue.replay import CLAIM, EVIDENCE, check

__all__ = ["BASIS", "CLAIM", "EVIDENCE", "check"]

BASIS = "replay"
