"""A council's winter gritting routes, behind a service class with long ids."""

from dataclasses import dataclass, replace
from uuid import NAMESPACE_DNS, UUID, uuid5


@dataclass
class Route:
    id: UUID
    name: str
    district: str
    length_km: float
    salt_tonnes: float
    driver: str | None
    treated: bool = False


class GrittingService:
    def __init__(self, rows):
        routes = (Route(uuid5(NAMESPACE_DNS, row[0]), *row) for row in rows)
        self._routes = {route.id: route for route in routes}

    def all_routes(self) -> list[Route]:
        """Tonight's routes."""
        return list(self._routes.values())

    def add_route(self, name: str, district: str, length_km: float) -> Route:
        """Add a route to tonight's plan."""
        route = Route(uuid5(NAMESPACE_DNS, "new"), name, district, length_km, 0, None)
        self._routes[route.id] = route
        return route

    def allocate_driver(self, route_id: UUID, driver: str) -> Route:
        """Put a driver on a route."""
        return self._amend(route_id, driver=driver)

    def set_salt(self, route_id: UUID, salt_tonnes: float) -> Route:
        """Set how much salt is loaded for a route."""
        return self._amend(route_id, salt_tonnes=salt_tonnes)

    def mark_treated(self, route_ids: list[UUID]) -> int:
        """Record that routes have been gritted."""
        return len([self._amend(each, treated=True) for each in route_ids])

    def _amend(self, route_id, **fields):
        self._routes[route_id] = replace(self._routes[route_id], **fields)
        return self._routes[route_id]


_service = GrittingService(
    [
        ("Moor Top", "north", 31.0, 6.0, "Gareth"),
        ("Hospital Loop", "central", 8.5, 2.0, "Shona", True),
        ("Quarry Bank", "north", 19.0, 4.0, None),
        ("Ring Road", "central", 42.0, 9.0, "Lech"),
        ("Coast Lane", "south", 14.0, 3.0, "Gareth"),
    ]
)
TOOLS = [_service.all_routes, _service.add_route, _service.allocate_driver, _service.set_salt, _service.mark_treated]
