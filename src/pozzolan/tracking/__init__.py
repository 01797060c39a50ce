"""Runs, the registry and model packaging. The only package that imports MLflow."""
