"""The sample collection of `crossbook serve --demo`."""
