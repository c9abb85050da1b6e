"""Sends one program to a device, and judges its replies."""
