"""What people save or paste: pair files, which `reader` reads by these steps, lists and JSON Lines."""
