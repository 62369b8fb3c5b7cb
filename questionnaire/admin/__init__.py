"""The researchers' pages and the experts' review queue, under the admin's login. urls.py lists them."""

from django.apps import apps
from django.db.models.signals import post_migrate

from questionnaire.admin.access import install_researchers

post_migrate.connect(install_researchers, sender=apps.get_app_config("questionnaire"))
