"""The pages of studies, user tests and cases, under the admin's login. urls.py lists them."""
