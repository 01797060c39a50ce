"""The steps from a file to a registered model and its report. DVC runs one in each process."""
