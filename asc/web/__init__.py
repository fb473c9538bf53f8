"""The browser workbench: Flask routes that call the library, and Jinja pages that work with or without scripts."""
