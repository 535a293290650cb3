"""Review policies: who decides a request, and how many of them it takes."""
