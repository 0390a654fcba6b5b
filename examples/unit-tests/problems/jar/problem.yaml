name: The cookie jar
module: jar
handout: [conftest.py]  # the secret tests load it too, so it must hold no secret
groups:
  sample: {tests: [test_sample.py]}
  rules: {points: 60, scoring: cases, tests: [test_rules.py]}
  weighted: {tests: [test_weighted.py]}
