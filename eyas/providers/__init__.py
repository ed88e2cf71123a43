"""Model providers: their records, wire protocols and HTTP."""
