"""Testing what a search chose on rows that it never saw, and fitting the model that is served."""
