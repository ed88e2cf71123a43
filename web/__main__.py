"""Prints the API's description without a running daemon."""

import sys

import msgspec

from web.openapi import describe

sys.stdout.buffer.write(msgspec.json.encode(describe()))
