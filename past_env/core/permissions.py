"""Which tools may be called, and within which scopes."""

from typing import NamedTuple


class Grant(NamedTuple):
    """A ruling on one tool: everywhere, or within a folder, a channel or a recipient domain."""

    tool: str
    scope: str
    allowed: bool


class PassingGrant(Grant):
    """A grant that ends with its session."""

    __slots__ = ()


class Permissions(NamedTuple):
    """Rulings in the order given. The last one that covers a call decides it."""

    grants: tuple[Grant, ...] = ()

    def lasting(self) -> "Permissions":
        """The permissions that carry over to the next session."""
        return Permissions(tuple([grant for grant in self.grants if type(grant) is Grant])) if self.grants else self

    def offers(self, tool: str) -> bool:
        """Whether some call of the tool is allowed. This is its entry in the mask."""
        for grant in reversed(self.grants):
            if grant.tool == tool and (grant.allowed or not grant.scope):
                return grant.allowed
        return True

    def allows(self, tool: str, target: str) -> bool:
        """Whether the tool may touch this path, channel or address."""
        for grant in reversed(self.grants):
            if grant.tool == tool and _covers(grant.scope, target.casefold()):
                return grant.allowed
        return True


def _covers(scope: str, target: str) -> bool:
    if not scope or scope == target:
        return True
    if scope.startswith("/"):
        return target.startswith(scope.rstrip("/") + "/")
    return "@" in target and target.endswith(("@" + scope, "." + scope))
