name: The cookie jar
module: jar
groups:
  sample: {tests: [test_sample.py]}
  rules: {points: 60, scoring: cases, tests: [test_rules.py]}
  weighted: {tests: [test_weighted.py]}
