"""Quantities as people write them and as the API server stores them."""

SPELLINGS = [
    (0.5, "500m"),
    (2, "2"),
    ("1000m", "1"),
    ("0.1G", "100M"),
    ("1000M", "1G"),
    ("1.5Gi", "1536Mi"),
    ("2048Mi", "2Gi"),
    ("0.5Ki", "512"),
    ("1073741824", "1073741824"),
    ("12e4", "120e3"),
    ("1E", "1E"),
    ("0Gi", "0"),
]
