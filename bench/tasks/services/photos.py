# scripts for the photo box in the cupboard

_PHOTOS = {p[0]: dict(zip(("id", "caption", "album", "year", "mb", "stars"), p)) for p in [
    ("ph3", "Lighthouse at dusk", "coast", 2021, 6, 5), ("ph8", "Crab in a bucket", "coast", 2021, 4, 1),
    ("ph14", "Foggy jetty", "coast", 2023, 9, 2), ("ph19", "Granny blowing candles", "family", 2019, 3, 5),
    ("ph22", "Twins on the sledge", "family", 2022, 7, 4), ("ph27", "Tomato harvest", "garden", 2023, 5, 3),
    ("ph31", "Hedgehog visit", "garden", 2020, 12, 4)]}
_ALBUMS = ["coast", "family", "garden", "calendar"]
_PLACES = {"ph3": "Skarvik", "ph8": "Skarvik", "ph14": "Port Ellery", "ph19": "Dunwold", "ph22": "Mount Arrel"}
_PEOPLE = ["mum", "tobias", "yuki"]
_frame = {"showing": "ph27", "brightness": 70}
_done = []

def _photo(photo_id):
    if photo_id not in _PHOTOS:
        raise ValueError(f"{photo_id!r} is not a photo id, search first")
    return _PHOTOS[photo_id]

def _among(x, xs):
    if str(x).lower() not in xs:
        raise ValueError(f"dont know {x!r}, options: {', '.join(xs)}")
    return x.lower()

def search(text):
    """looks in captions"""
    return [dict(p) for p in _PHOTOS.values() if all(w in p["caption"].lower() for w in text.lower().split())]

def album_photos(album):
    return [dict(p) for p in _PHOTOS.values() if p["album"] == _among(album, _ALBUMS)]

def where_taken(photo_id):
    return _PLACES.get(_photo(photo_id)["id"], "at home")

def on_the_frame():
    """what the picture frame shows"""
    return dict(_photo(_frame["showing"]))

def display(photo_id):
    """put it on the picture frame"""
    _frame["showing"] = _photo(photo_id)["id"]

def brightness(percent):
    _frame["brightness"] = int(percent)
    return "ok"

def copy_to_album(photo_id, album):
    _done.append((_photo(photo_id)["id"], _among(album, _ALBUMS)))
    return "copied"

def order_print(photo_id):
    _done.append(("print", _photo(photo_id)["id"]))
    return "print ordered: " + _photo(photo_id)["caption"]

def bin_photo(photo_id):
    """move to the trash"""
    _photo(photo_id)["album"] = "trash"

def whatsapp(to, text):
    _done.append((_among(to, _PEOPLE), text))
    return "sent"
