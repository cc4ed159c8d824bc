"""Django's PostgreSQL backend, made safe behind a connection pooler. Django looks for it in `base`."""
