"""Designs: named HTML or SVG canvases that travel with a conversation."""
