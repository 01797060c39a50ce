"""The web app. The server turns what is typed into HTML, and static/page.js says when to ask for it."""
