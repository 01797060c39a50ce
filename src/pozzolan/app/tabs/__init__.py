"""The tabs. Each has its routes here, and its form and results in templates/NAME.html."""
