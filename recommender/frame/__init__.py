"""What the traveller's pages share: the page around them, errors, and the place and time they are for."""
