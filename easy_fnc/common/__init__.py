"""Small things that every part needs: folders, threads, addresses and spans."""
