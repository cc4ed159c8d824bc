"""The running site: web server, worker, their supervisor, and what happens to every request."""
