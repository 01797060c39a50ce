"""Tables and documents as Excel, Word and LaTeX files. Whatever a user wrote stays text in each."""
