"""From users' files to tables, JSON values and XML nodes, with a report of how they were read."""
