version: 1
name: "PROBLEM_NAME"
limits: {time_limit: 1, memory: 256}  # seconds, MiB
# Each driver reads a case, calls the function and prints its result.
# Delete the drivers of the languages that students may not use.
reference: solve.py  # writes the answers; the other solvers cross-check them
groups:
  small:
    points: 40
    bounds: {N: 10}  # the highest N, or [lowest, highest], by the validator's name for it
    generate:  # a case's name: the generator's arguments
      "{1..5}": most=10
      full: mode=largest most=10
  large:
    points: 60
    bounds: {N: 1000}
    generate:
      "{1..2}": most=1000
      largest: mode=largest most=1000
