version: 1
limits: {time_limit: 2, memory: 256, output: 8}
grading:
  files: {add: ["q2*"]}
  late_penalty: 5
