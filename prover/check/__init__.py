"""What must be shown of a program, and whether it has been. A proof rests on all of this."""
