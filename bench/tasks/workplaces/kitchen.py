"""A kitchen helper. Every result is fixed, and the ids cannot be guessed from a request."""

from typing import TypedDict


class Recipe(TypedDict):
    ingredients: list[str]
    minutes: int
    calories: int


def suggest_dish() -> str:
    """Suggest a dish for tonight."""
    return "shakshuka"


def search_recipe(dish: str) -> int:
    """Search for a dish and return its recipe id."""
    return 900 + len(dish)


def get_recipe(recipe_id: int) -> Recipe:
    """Get the details of a recipe."""
    return {"ingredients": ["eggs", "paprika"], "minutes": recipe_id - 880, "calories": recipe_id - 400}


def add_to_shopping_list(item: str, amount: int = 1) -> str:
    """Put one item on the shopping list."""
    return "added"


def set_timer(minutes: int) -> str:
    """Start the kitchen timer."""
    return "running"


def calories_to_kilojoules(calories: float) -> float:
    """Convert calories to kilojoules."""
    return calories * 4


def get_price(product: str) -> float:
    """Get the supermarket price of a product."""
    return len(product) + 0.25


def rate_recipe(recipe_id: int, stars: int) -> str:
    """Give a recipe 1 to 5 stars."""
    return "saved"
