"""The words of the simulated shop: what it sells, to whom, and in which colours, materials and sizes."""

from typing import NamedTuple

GENDERS = ("Women", "Men")

COLOURS = {
    "Black": 16, "White": 11, "Navy": 11, "Grey": 8, "Beige": 8, "Blue": 8, "Brown": 6, "Olive": 5,
    "Cream": 5, "Green": 4, "Red": 4, "Burgundy": 4, "Pink": 4, "Yellow": 2, "Orange": 2, "Purple": 2,
}  # fmt: skip
"""Each with how common it is."""

LOOKS = {
    "Casual": ("Relaxed", "Everyday", "Weekend", "Easy", "Washed"),
    "Smart": ("Tailored", "Classic", "Slim", "Structured", "City"),
    "Sporty": ("Active", "Lightweight", "Trail", "Club", "Studio"),
    "Vintage": ("Heritage", "Retro", "Seventies", "Artisan", "Riviera"),
}
"""Each with the words that name its designs."""

SIZES = {
    "Tops": ("S", "M", "L", "XL"),
    "Bottoms": ("S", "M", "L", "XL"),
    "Dresses": ("XS", "S", "M", "L"),
    "Outerwear": ("S", "M", "L", "XL"),
    "Footwear": ("38", "39", "40", "41", "42"),
    "Bags": (),
    "Accessories": (),
}

WORN_WITH = {
    "Tops": ("Bottoms", "Outerwear"),
    "Bottoms": ("Tops", "Footwear"),
    "Dresses": ("Footwear", "Bags"),
    "Outerwear": ("Tops", "Accessories"),
    "Footwear": ("Bottoms", "Bags"),
    "Bags": ("Footwear", "Accessories"),
    "Accessories": ("Outerwear", "Bags"),
}


class Garment(NamedTuple):
    category: str
    subcategory: str
    noun: str
    price: int
    shares: tuple[int, int]
    """How much of the range it takes, for each of the genders."""
    materials: tuple[str, ...]


GARMENTS = (
    Garment("Tops", "T-Shirts", "T-Shirt", 22, (7, 7), ("Cotton", "Jersey", "Linen")),
    Garment("Tops", "Shirts", "Shirt", 48, (4, 7), ("Cotton", "Linen", "Denim", "Flannel")),
    Garment("Tops", "Blouses", "Blouse", 52, (6, 0), ("Silk", "Cotton", "Viscose")),
    Garment("Tops", "Sweaters", "Sweater", 70, (5, 4), ("Wool", "Cashmere", "Cotton")),
    Garment("Tops", "Hoodies", "Hoodie", 55, (2, 3), ("Cotton", "Fleece", "Jersey")),
    Garment("Bottoms", "Jeans", "Jeans", 68, (6, 5), ("Denim",)),
    Garment("Bottoms", "Trousers", "Trousers", 62, (5, 5), ("Cotton", "Wool", "Linen", "Corduroy")),
    Garment("Bottoms", "Shorts", "Shorts", 34, (2, 3), ("Cotton", "Linen", "Denim")),
    Garment("Bottoms", "Skirts", "Skirt", 46, (5, 0), ("Satin", "Denim", "Wool", "Linen")),
    Garment("Dresses", "Midi Dresses", "Midi Dress", 85, (6, 0), ("Viscose", "Linen", "Cotton", "Satin")),
    Garment("Dresses", "Maxi Dresses", "Maxi Dress", 98, (3, 0), ("Silk", "Viscose", "Linen")),
    Garment("Dresses", "Mini Dresses", "Mini Dress", 66, (3, 0), ("Cotton", "Jersey", "Satin")),
    Garment("Outerwear", "Jackets", "Jacket", 110, (4, 4), ("Denim", "Leather", "Nylon", "Corduroy")),
    Garment("Outerwear", "Coats", "Coat", 175, (3, 2), ("Wool", "Cashmere", "Cotton")),
    Garment("Outerwear", "Blazers", "Blazer", 130, (2, 2), ("Wool", "Linen", "Tweed")),
    Garment("Footwear", "Sneakers", "Sneakers", 80, (4, 5), ("Leather", "Canvas", "Suede")),
    Garment("Footwear", "Boots", "Boots", 135, (3, 2), ("Leather", "Suede")),
    Garment("Footwear", "Loafers", "Loafers", 105, (2, 2), ("Leather", "Suede")),
    Garment("Footwear", "Sandals", "Sandals", 52, (3, 1), ("Leather", "Suede")),
    Garment("Footwear", "Heels", "Heels", 92, (3, 0), ("Leather", "Satin", "Suede")),
    Garment("Bags", "Totes", "Tote", 64, (3, 1), ("Canvas", "Leather")),
    Garment("Bags", "Handbags", "Handbag", 115, (4, 0), ("Leather", "Suede")),
    Garment("Bags", "Backpacks", "Backpack", 72, (1, 2), ("Canvas", "Nylon", "Leather")),
    Garment("Accessories", "Belts", "Belt", 30, (2, 2), ("Leather", "Suede", "Canvas")),
    Garment("Accessories", "Scarves", "Scarf", 36, (3, 1), ("Wool", "Silk", "Cashmere")),
    Garment("Accessories", "Hats", "Hat", 27, (2, 2), ("Wool", "Cotton", "Canvas")),
)
"""In the order of the categories, which the shelves rely on."""
