"""Takes any deal that does it no harm, and gives away what it does not need."""

EXTENDS = "balanced"
PLAN = {
    "margin_active": (0, 0),
    "margin_passive": (0, 0),
    "margin_crowd": (0, 0),
    "late_margin": (0, 0),
    "envy": (0, 0),
    "late_envy": (0, 0),
    "resale": (0, 0),
    "asking": (0, 0),
    "resale_active": (0, 0),
    "resale_turned_up": (0, 0),
}
