"""What the votes say: results, figures and exports."""
