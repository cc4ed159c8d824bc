"""What SQLite and PostgreSQL need beyond the ORM: upgrades, snapshots, erasing and outages."""
