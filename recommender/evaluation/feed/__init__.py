"""`ontour evaluate feed`."""
