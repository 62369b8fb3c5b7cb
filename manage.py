#!/usr/bin/env python
"""The `ontour` script, for a checkout."""

from config.script import main

if __name__ == "__main__":
    main()
