"""The register of a nursery school: one object, whose methods are the tools."""

from dataclasses import dataclass, field
from enum import Enum


class Group(Enum):
    DUCKLINGS = "ducklings"
    FOXES = "foxes"
    OWLS = "owls"


@dataclass
class Child:
    name: str
    age_months: int
    group: Group
    key_worker: str
    allergies: list[str] = field(default_factory=list)
    is_present: bool = False


class Register:
    def __init__(self, *children: Child) -> None:
        self._children = {child.name: child for child in children}

    def get_children(self) -> list[Child]:
        """All children on the register."""
        return list(self._children.values())

    def sign_in(self, child: str) -> None:
        """A child has been dropped off."""
        self._children[child].is_present = True

    def sign_out(self, child: str) -> None:
        """A child has been collected."""
        self._children[child].is_present = False

    def move_to_group(self, child: str, group: Group) -> None:
        """Put a child in another group."""
        self._children[child].group = group

    def set_key_worker(self, child: str, key_worker: str) -> None:
        """Say which member of staff looks after a child."""
        self._children[child].key_worker = key_worker

    def record_allergy(self, child: str, allergen: str) -> None:
        """Note something that a child must not eat."""
        self._children[child].allergies.append(allergen)


_register = Register(
    Child("Arlo Finch", 20, Group.DUCKLINGS, "Bernie", is_present=True),
    Child("Mabel Osei", 27, Group.DUCKLINGS, "Shona", ["egg"], True),
    Child("Rory Tan", 33, Group.FOXES, "Bernie", ["peanuts", "egg"]),
    Child("Isla Kumar", 38, Group.FOXES, "Dilys", is_present=True),
    Child("Zaid Malik", 47, Group.OWLS, "Shona"),
)
TOOLS = [
    _register.get_children,
    _register.sign_in,
    _register.sign_out,
    _register.move_to_group,
    _register.set_key_worker,
    _register.record_allergy,
]
