"""The `ontour` command."""

import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    # Our matrices are small: more BLAS threads would only fight the other workers for cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        execute_from_command_line(["ontour", *sys.argv[1:]])
    except ImproperlyConfigured as error:
        sys.exit(f"ontour: {error}")
