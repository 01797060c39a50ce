"""Testing what a search chose on rows that it never saw, and the gates that use those tests."""
