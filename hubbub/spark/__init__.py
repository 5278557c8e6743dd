"""The session, readers, table store and UDFs."""
