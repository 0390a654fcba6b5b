version: 1
name: "PROBLEM_NAME"
limits: {time_limit: 1, memory: 256}  # seconds and MiB, for each test
groups:  # judge.yaml names JUnit's console launcher, under `junit`
  sample:
    tests: [SampleTest.java]  # students get this file
  secret:
    points: 100
    scoring: cases
    tests: [SecretTest.java]
