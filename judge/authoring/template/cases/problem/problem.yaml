version: 1
name: "PROBLEM_NAME"
compare: contains  # the answer may stand among other words; see also `regex` and `lines`
groups:
  sample:  # students get these cases, and no others
    cases:
      two lines: {args: [a.txt], files: {a.txt: "x\ny\n"}, output: "2"}
  counting:
    scoring: cases
    cases:
      empty file: {args: [a.txt], files: {a.txt: ""}, output: "0"}
      blank lines: {args: [b.txt], files: {b.txt: "x\n\n  \ny\nz\n"}, output: "3"}
      writes a copy:
        args: [a.txt, copy.txt]
        files: {a.txt: "x\n\ny\n"}
        output_files: {copy.txt: "x\ny\n"}
        compare: lines
        points: 40
      no arguments: {exit_code: nonzero, points: 10}
