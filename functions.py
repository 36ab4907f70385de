"""Your functions. Every public function here is a tool, and an edit takes effect on your next message.

Type hints and a one-line docstring are what the model goes by.
"""

import random
from datetime import date, datetime
from typing import TypedDict

from easy_fnc.tools.camera import YTLiveTools

# Imported functions are tools only if they are listed here.
TOOLS = [*YTLiveTools]


class Forecast(TypedDict):
    sky: str
    celsius: int
    source: str


def get_random_city() -> str:
    """Pick a random city."""
    return random.choice(["Accra", "Bergen", "Cusco", "Hanoi", "Kyoto", "Porto", "Tbilisi", "Wellington"])


def get_weather_forecast(location: str) -> Forecast:
    """Get the weather forecast for a city."""
    invented = random.Random(location.casefold())
    sky = invented.choice(["sunny", "cloudy", "rainy", "windy"])
    return {"sky": sky, "celsius": invented.randint(2, 32), "source": "made-up demo data"}


def get_random_number(low: int = 1, high: int = 100) -> int:
    """Pick a random whole number."""
    return random.randint(low, high)


def get_current_time() -> str:
    """Get today's date, the weekday and the time."""
    return datetime.now().astimezone().strftime("%A %Y-%m-%d %H:%M %Z")


def days_until(day: date) -> int:
    """Count the days from today until a date."""
    return (day - date.today()).days


def count_words(text: str) -> int:
    """Count the words in a text."""
    return len(text.split())
