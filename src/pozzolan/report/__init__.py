"""The HTML report. Each part is one module, whose `exhibits` yields its figures and tables in order."""
