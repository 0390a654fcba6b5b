version: 1
name: "PROBLEM_NAME"
limits: {time_limit: 1, memory: 256}  # seconds and MiB, for each test
module: solution  # the tests import the student's file under this name, whatever it is called
groups:
  sample:  # students get this file
    tests: [test_sample.py]
  secret:
    points: 100
    scoring: cases  # each test earns its share
    tests: [test_secret.py]
