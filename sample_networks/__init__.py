"""Networks that load by name, and generators for families of them."""
