"""What users download: tables, zips and figures."""
