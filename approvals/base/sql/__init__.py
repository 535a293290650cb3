"""All the SQL that is written by hand. The rest of the app uses the ORM.

It is here for one of two reasons: the ORM cannot say it, or every request runs it. Building a
query costs the ORM several times what running it costs the database.
"""
