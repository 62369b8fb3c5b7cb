"""The experts' workbench: pages inside the admin site, under its login. urls.py lists them."""

from django.apps import apps
from django.db.models.signals import post_migrate

from ontology.admin.access import install_experts

post_migrate.connect(install_experts, sender=apps.get_app_config("ontology"))
