"""Published protocols, run as their papers describe them and again on unseen mixes."""
