"""What must be shown about a program, and the checks that it has been. All of this is trusted."""
