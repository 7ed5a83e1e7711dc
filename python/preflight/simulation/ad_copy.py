"""The headlines and body text of simulated ads. A headline's placeholder is for a product."""

# The number of headlines per theme, and of bodies per language
VARIANT_COUNT = 3

PRODUCTS = (
    "baby lotion",
    "diapers",
    "baby wash",
    "massage oil",
    "wipes",
    "rash cream",
    "baby shampoo",
)
HEADLINES = {
    "discount": ("Flat 30% off {}", "Today only: {} from ₹199", "Buy 2, get 1 free on {}"),
    "expert": (
        "Paediatricians recommend our {}",
        "Dermatologist-tested {}",
        "A doctor's pick of {}",
    ),
    "testimonial": (
        "Why mothers switch to our {}",
        "The {} that parents reorder",
        "Real parents rate our {}",
    ),
    "educational": (
        "How to choose {} for a newborn",
        "5 myths about {}",
        "What goes into safe {}?",
    ),
    "emotional": (
        "Every cuddle starts with gentle {}",
        "For first moments: {}",
        "Love, wrapped in {}",
    ),
    "product focus": ("Our {}, now in a larger pack", "Meet the new {}", "Fragrance-free {}"),
}
BODIES = {
    "english": ("Made for delicate skin.", "Gentle from day one.", "Delivered to your door."),
    "hinglish": ("Aapke baby ke liye.", "Naazuk skin ka khayal.", "Ghar baithe mangwao."),
    "hindi": ("आपके शिशु के लिए।", "कोमल त्वचा की देखभाल।", "घर बैठे मँगाएँ।"),
}
