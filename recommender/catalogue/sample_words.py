"""What the sample town is made from. All of it is model-written fiction."""

from typing import NamedTuple

EPITHETS = (
    "Amber", "Azure", "Bramble", "Copper", "Coral", "Crooked", "Driftwood", "Golden", "Heron", "Indigo",
    "Juniper", "Lantern", "Larkspur", "Little", "Marigold", "Merry", "Misty", "Moonlit", "Otter", "Pebble",
    "Puffin", "Quiet", "Rosewood", "Saffron", "Silver", "Starling", "Sunny", "Tidal", "Velvet", "Willow",
)  # fmt: skip

DAYTIME = ("Mo-Su 09:00-18:00", "Tu-Su 10:00-17:00", "Mo-Sa 10:00-19:00", "Mo-Su 10:00-21:00")
MORNINGS = ("Mo-Su 06:30-18:00", "Mo-Fr 07:00-17:00; Sa-Su 09:00-16:00", "Mo-Su 08:00-22:00")
MEALS = (
    "Mo-Su 11:00-23:00",
    "Mo-Su 11:30-22:00",
    "Tu-Su 12:00-15:00,18:00-22:30",
    "Mo-Sa 17:00-24:00",
    "Mo-Su 08:00-21:00",
)
EVENINGS = ("Mo-Su 16:00-02:00", "Mo-Su 12:00-24:00", "We-Su 19:00-04:00", "Mo-Su 11:00-01:00")
ALWAYS = ("24/7",)


class Trade(NamedTuple):
    """A sort of place. Each of its `names` takes an epithet."""

    places: int
    kinds: str
    category: str
    cuisine: str
    prices: tuple[int, ...]
    hours: tuple[str, ...]
    names: tuple[str, ...]
    description: str


# fmt: off
TRADES = (
    Trade(13, "eat", "restaurant", "italian", (2, 2, 3, 4), MEALS,
          ("Trattoria {}", "Osteria {}"), "Fresh pasta, rolled in the window."),
    Trade(10, "eat", "restaurant", "italian pizza", (1, 2, 2), MEALS,
          ("Pizzeria {}", "The {} Oven"), "Thin pizza from a wood fire."),
    Trade(13, "eat", "restaurant", "seafood", (2, 3, 4), MEALS,
          ("The {} Oyster", "{} Fish House"), "The morning's catch, simply grilled."),
    Trade(8, "eat", "restaurant", "japanese sushi", (2, 3, 4), MEALS,
          ("{} Sushi", "{} Sushi Counter"), "A short menu at a quiet counter."),
    Trade(6, "eat", "restaurant", "japanese ramen", (1, 2), MEALS,
          ("{} Ramen",), "Slow broth and quick service."),
    Trade(9, "eat", "restaurant", "indian", (1, 2, 3), MEALS,
          ("{} Tandoor", "{} Curry House"), "Curries, dosas and warm bread."),
    Trade(8, "eat", "restaurant", "thai", (1, 2, 3), MEALS,
          ("{} Lemongrass", "{} Thai Kitchen"), "Hot, sour and full of herbs."),
    Trade(8, "eat", "restaurant", "chinese", (1, 2, 3), MEALS,
          ("{} Dumpling House", "The {} Wok"), "Dumplings folded to order."),
    Trade(7, "eat", "restaurant", "french", (3, 4), MEALS,
          ("Bistro {}", "Brasserie {}"), "Candles, and a menu that follows the season."),
    Trade(7, "eat", "fast_food", "mexican", (1, 2), MEALS,
          ("Taquería {}", "Cantina {}"), "Corn tacos and three kinds of salsa."),
    Trade(8, "eat", "fast_food", "burger", (1, 2), MEALS,
          ("{} Burger", "The {} Bun"), "Burgers and chips, with a view of the grill."),
    Trade(6, "eat", "fast_food", "lebanese", (1,), MEALS,
          ("{} Falafel", "{} Mezze"), "Falafel wraps to eat on the sea wall."),
    Trade(22, "coffee", "cafe", "coffee_shop", (1, 2, 2, 3), MORNINGS,
          ("Café {}", "{} Roasters", "The {} Bean"), "Beans roasted in the back room."),
    Trade(10, "coffee eat", "cafe", "breakfast sandwich", (1, 2), MORNINGS,
          ("{} Bakehouse", "The {} Crumb"), "Warm buns and breakfast all day."),
    Trade(8, "coffee", "cafe", "cake tea", (2, 3), DAYTIME,
          ("{} Tea Room", "The {} Kettle"), "Quiet tables, loose tea and tall cakes."),
    Trade(15, "drink", "bar", "", (2, 3, 4), EVENINGS,
          ("Bar {}", "The {} Shaker"), "Cocktails, and live jazz on some nights."),
    Trade(14, "drink eat", "pub", "regional", (1, 2), EVENINGS,
          ("The {} Anchor", "The {} Mermaid"), "Local ale and pies by the fire."),
    Trade(8, "drink", "bar", "tapas", (2, 3), EVENINGS,
          ("{} Wine Cellar", "The {} Cork"), "Island wines and small plates."),
    Trade(10, "see", "museum", "", (1, 2), DAYTIME,
          ("{} House Museum", "{} Maritime Museum"), "Charts, clocks and tall tales of the sea."),
    Trade(9, "see", "gallery", "", (1, 2), DAYTIME,
          ("{} Gallery", "{} Print Rooms"), "Paintings and prints by island artists."),
    Trade(9, "see", "park", "", (1,), ALWAYS,
          ("{} Gardens", "{} Green"), "Shade, benches and a fountain."),
    Trade(8, "see", "viewpoint", "", (1,), ALWAYS,
          ("{} Lookout", "{} Point"), "The whole bay, best at sunset."),
    Trade(16, "stay", "hotel", "", (2, 3, 3, 4), ALWAYS,
          ("Hotel {}", "The {} Grand"), "Bright rooms, some with a sea view."),
    Trade(8, "stay", "guest_house", "", (1, 2), ("Mo-Su 07:00-22:00",),
          ("{} Guest House", "{} Cottage"), "A few rooms around a quiet garden."),
    Trade(6, "stay", "hostel", "", (1,), ALWAYS,
          ("{} Hostel", "{} Bunkhouse"), "Bunks, lockers and a shared kitchen."),
    Trade(9, "shop", "books", "", (1, 2), DAYTIME,
          ("{} Books", "The {} Page"), "New and second-hand books, and old maps."),
    Trade(11, "shop", "clothes", "", (2, 3, 4), DAYTIME,
          ("{} Outfitters", "{} Thread"), "Knitwear and raincoats made in town."),
    Trade(9, "shop", "gift", "", (1, 2, 3), DAYTIME,
          ("{} Keepsakes", "The {} Trinket"), "Pottery, postcards and ships in bottles."),
    Trade(10, "shop", "convenience", "", (1, 2), ("Mo-Su 07:00-23:00", "24/7"),
          ("{} Corner Shop", "{} Provisions"), "Fruit, stamps and umbrellas."),
)
# fmt: on

# The first place of these cuisines has its sign in another script: name, language, name in English.
SIGNS = {
    "japanese sushi": ("月かもめ寿司", "ja", "Moon Gull Sushi"),
    "chinese": ("云帆饺子馆", "zh", "Cloud Sail Dumplings"),
    "thai": ("ครัวดาวทะเล", "th", "Starfish Kitchen"),
    "lebanese": ("فلافل النورس", "ar", "Seagull Falafel"),
}

DIETS = ("vegetarian", "vegan", "gluten_free", "halal", "lactose_free", "kosher")
AMENITIES = {
    "eat": ("terrace", "wifi", "takeaway", "delivery", "card_payment", "changing_table", "no_smoking"),
    "coffee": ("terrace", "wifi", "takeaway", "card_payment", "dogs"),
    "drink": ("terrace", "wifi", "card_payment", "dogs", "no_smoking"),
    "see": ("toilets", "dogs", "changing_table"),
    "stay": ("wifi", "breakfast", "air_conditioning", "dogs", "card_payment"),
    "shop": ("card_payment", "air_conditioning", "dogs"),
}

# Names, with metres east and north of the centre.
DISTRICTS = {
    "Old Harbour": (0, 0),
    "Lantern Hill": (-550, 600),
    "Weavers' Quarter": (650, 450),
    "Saltmarsh": (-700, -500),
    "Orchard End": (600, -700),
}
STATIONS = {"Velmora Central": (250, 200), "Saltmarsh Halt": (-800, -350)}
STREETS = {
    "Compass Quay": (60, -80),
    "Ropewalk": (-160, 90),
    "Sailmakers' Street": (200, 180),
    "Cockle Lane": (-180, -240),
    "Beacon Road": (-600, 650),
    "Skylark Steps": (-100, 750),
    "Bobbin Street": (700, 500),
    "Dyers' Row": (750, -50),
    "Samphire Way": (-750, -450),
    "Ferry Road": (-750, 80),
    "Quince Avenue": (550, -700),
    "Pippin Lane": (0, -750),
}
