"""Values as JSON, and the schemas that describe them."""
