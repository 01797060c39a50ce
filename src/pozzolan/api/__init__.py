"""What a user asks for, one module each. The command line, the app and Python all call these."""
