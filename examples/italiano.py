"""Funzioni descritte in italiano, con dati inventati.

easy-fnc ask --functions examples/italiano.py "Crea un prodotto di nome AIR size L price 100"
"""

from typing import Literal


def order_dinner(restaurant_name: Literal["Bufalo Bill", "Pazzas"], dish: str = "il piatto del giorno") -> str:
    """Ordina una cena al ristorante.

    Args:
        restaurant_name: il nome del ristorante
        dish: il piatto da ordinare
    """
    return f"Demo: ordinato {dish} da {restaurant_name}."


def get_weather(location: str) -> str:
    """Ottieni le previsioni del tempo meteorologico.

    Args:
        location: il nome del luogo
    """
    return f"Demo: a {location} c'è il sole."


def create_product(product_name: str, size: str, price: int) -> str:
    """Crea un prodotto da vendere.

    Args:
        product_name: il nome del prodotto
        size: la taglia del prodotto
        price: il prezzo del prodotto
    """
    return f"Demo: creato {product_name}, taglia {size}, a {price} euro."


def get_news(argument: str) -> str:
    """Dammi le ultime notizie.

    Args:
        argument: l'argomento su cui fare la ricerca
    """
    return f"Demo: nessuna novità su {argument}."
