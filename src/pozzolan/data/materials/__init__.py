"""Materials' constants, and a mix's masses, volumes and proportions."""
