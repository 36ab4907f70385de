"""What is known about a picture. Each description is the question that the model is asked."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field


def _asks(question: str, **bounds: Any) -> Any:
    return Field(None, description=question, **bounds)


class Dimensions(BaseModel):
    width: int
    height: int


class Buildings(BaseModel):
    number_of_buildings: int | None = _asks("How many buildings are there?", ge=0)
    building_height_range: str | None = _asks("How many storeys do the buildings have?")


class Vehicles(BaseModel):
    number_of_vehicles: int | None = _asks("How many vehicles are there?", ge=0)


class Waterbodies(BaseModel):
    visible: bool | None = _asks("Is there a sea, a lake or a river?")
    type: Literal["sea", "lake", "river", "pond", "canal"] | None = _asks("What kind of water is there, if any?")
    number_of_boats: int | None = _asks("How many boats are there?", ge=0)


class StreetLights(BaseModel):
    number_of_street_lights: int | None = _asks("How many street lights are there?", ge=0)


class People(BaseModel):
    approximate_number: int | None = _asks("How many people are there?", ge=0)


class Lighting(BaseModel):
    time_of_day: Literal["morning", "day", "evening", "night"] | None = _asks("Is it morning, day, evening or night?")
    artificial_lighting: bool | None = _asks("Are electric lights on?")


class Visibility(BaseModel):
    clear: bool | None = _asks("Is the view clear, without fog?")


class Sky(BaseModel):
    visible: bool | None = _asks("Is the sky visible?")
    light_conditions: str | None = _asks("What does the sky look like?")


class Sights(BaseModel):
    buildings: Buildings | None = None
    vehicles: Vehicles | None = None
    waterbodies: Waterbodies | None = None
    street_lights: StreetLights | None = None
    people: People | None = None
    lighting: Lighting | None = None
    visibility: Visibility | None = None
    sky: Sky | None = None


class Caption(BaseModel):
    text: str | None = _asks("What text is printed over the picture, if any?")
    timestamp: str | None = _asks("What date and time does that text give, as YYYY-MM-DD HH:MM:SS?")
    location: str | None = _asks("What place does that text name?")


class Observation(Sights):
    """What the model is asked for."""

    caption: Caption | None = None


class Scene(Sights):
    """What the model could not tell is None."""

    timestamp: datetime | None = None
    location: str | None = None
    dimensions: Dimensions
    answer: str | None = Field(None, exclude_if=lambda answer: answer is None)  # to the question, if one was asked
