"""The steps from a file to a served model. The command line, DVC and Python all call these."""
