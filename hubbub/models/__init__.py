"""The encoder and the hardware that it runs on."""
