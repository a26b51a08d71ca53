"""The hosts carry messages between a page and its session. One is a web server, and one a published page's worker."""
