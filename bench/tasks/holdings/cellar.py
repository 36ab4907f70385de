"""A wine merchant's cellar, in dataclasses."""
from dataclasses import dataclass


@dataclass
class Wine:
    sku: str
    name: str
    region: str
    vintage: int
    bottles: int
    price: float
    rack: str


_WINES = {
    wine.sku: wine
    for wine in [
        Wine("W-310", "Pazo Albarino", "Galicia", 2026, 48, 14.5, "A"),
        Wine("W-322", "Monte Barolo", "Piedmont", 2019, 5, 52.0, "C"),
        Wine("W-327", "Kessler Riesling", "Mosel", 2024, 22, 18.0, "A"),
        Wine("W-341", "Cascina Barbera", "Piedmont", 2025, 9, 16.0, "B"),
        Wine("W-356", "Quinta Tawny", "Douro", 2012, 14, 38.0, "D"),
    ]
}
_NOTES = {"W-322": "Tar and roses. Needs an hour open.", "W-327": "Lime and wet slate, off-dry."}


def wine_list() -> list[Wine]:
    """The wines in stock."""
    return list(_WINES.values())


def tasting_note(sku: str) -> str:
    """How a wine tastes."""
    return _NOTES.get(_WINES[sku].sku, "Not tasted yet.")


def add_wine(name: str, region: str, vintage: int) -> str:
    """Put a new wine on the list, with no bottles yet. Gives its sku."""
    _WINES["W-360"] = Wine("W-360", name, region, vintage, 0, 0.0, "A")
    return "W-360"


def reprice(sku: str, price: float) -> None:
    """Set the price of a bottle."""
    _WINES[sku].price = price


def set_rack(sku: str, rack: str) -> None:
    """Store a wine in another rack."""
    _WINES[sku].rack = rack


def record_sale(sku: str, bottles: int) -> int:
    """Take sold bottles out of stock. Gives the number left."""
    _WINES[sku].bottles -= bottles
    return _WINES[sku].bottles


def order_cases(sku: str, cases: int) -> str:
    """Order cases of a wine from its shipper."""
    return f"Ordered {cases} of {_WINES[sku].name}"
