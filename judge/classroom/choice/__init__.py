"""Choose the program that counts for each problem, and flag what a person must choose."""
