"""A PDF's sections as cuttings of its original pages, since extracted formulas and figures are unreadable."""
