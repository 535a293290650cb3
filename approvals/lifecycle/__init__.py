"""The life of a request. Views, the admin and tasks change one only through these functions."""
