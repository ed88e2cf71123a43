"""What is known of hosted models before their provider is asked. `scripts/catalog` generates the data."""

from eyas.providers.catalog.prices import cost_of, price_of
from eyas.providers.catalog.rows import CatalogRow, built_in_models, catalog_row
from eyas.providers.catalog.version import VERSION

__all__ = ["VERSION", "CatalogRow", "built_in_models", "catalog_row", "cost_of", "price_of"]
