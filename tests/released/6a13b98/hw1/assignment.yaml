# What `judge grade` was given. `judge regrade` repeats it, with whatever you change here.
# Paths count from `folder`, and that from this file. You may add, for this assignment alone:
#   weights: {frog: 2}
#   late_penalty: 10
version: 1
folder: ..
source: class
problems: [maximum, add]
roster: gradebook.csv
weights: {add: 0.5}
late_penalty: 10
