"""From the topics' results to the report, its tables and its figures."""
