version: 1
folders: {problems: problems, reference: reference, submissions: submissions}
limits: {time_limit: 2, memory: 256, output: 8}
grading:
  weights: {add: 0.5}
  files: {add: ["q2*"]}
  late_penalty: 10
