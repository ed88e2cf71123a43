"""Reads notes, skills and conversations that other programs have kept."""
