"""From a journal to a report, and stored reports read back and compared."""
