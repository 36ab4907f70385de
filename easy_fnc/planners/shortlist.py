def shortlist(*a): return a[0]
