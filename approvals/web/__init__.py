"""The API, the pages and the admin site. They parse and authorise, and decide nothing."""
