"""The researcher's forms. They only gather input: the services decide what is valid."""
