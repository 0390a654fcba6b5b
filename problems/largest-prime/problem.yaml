version: 1
name: The Largest Prime Below N
limits: {time_limit: 1, memory: 256, output: 8}
compare: lines
reference: miller_rabin.py
stress: [most=12, most=100, most=1000, most=100000]
groups:
  small:
    points: 30
    generate:
      smallest: n=3
      four: n=4
      prime: n=997
      after-square: n=962  # 961 = 31 * 31
      after-carmichael: n=562  # 561 passes Fermat's test
      "{1..3}": most=1000
      # Each prime that a solution may treat apart, as a first divisor or as a base, is an answer.
      answer-05: n=6
      answer-07: n=8
      answer-11: n=12
      answer-13: n=14
      answer-17: n=18
      answer-19: n=20
      answer-23: n=24
      answer-29: n=30
      answer-31: n=32
      answer-37: n=38
      answer-61: n=62
      answer-73: n=74
      five: n=5
      seven: n=7
      nine: n=9
      eleven: n=11
      thirteen: n=13
      fifteen: n=15
      seventeen: n=17
      nineteen: n=19
      after-9: n=10
      after-15: n=16
      after-25: n=26
      after-35: n=36
      after-49: n=50
      after-121: n=122
      after-169: n=170
      long-gap: n=907
      largest: n=1000
  medium:
    points: 30
    generate:
      after-square: mode=after-square most=1000000
      long-gap: n=492227
      "{1..3}": most=1000000
      after-pseudoprime-2: n=2048  # 23 * 89 passes Miller-Rabin for 2
      after-carmichael: n=488882  # 37 * 73 * 181 passes Euler's test too
      after-close-factors: n=988028  # 991 * 997
      divides-a-base: n=407522  # 407521 divides 9780504, a usual base for 64 bits
      largest: n=1000000
  large:
    points: 40
    generate:
      largest: n=1000000000000
      after-square: mode=after-square most=1000000000000
      after-pseudoprime: n=3215031752  # 3215031751 passes Miller-Rabin for 2, 3, 5 and 7
      long-gap: n=738832928467
      "{1..3}": most=1000000000000
      # N - 1 is composite, and passes Miller-Rabin for the bases in the name.
      after-pseudoprime-2-3: n=1373654
      after-pseudoprime-31-73: n=9080192
      after-pseudoprime-2-3-5: n=25326002
      after-pseudoprime-2-7-61: n=4759123142
      after-pseudoprime-2-3-5-7-13: n=546348519182
      after-pseudoprime-2-3-5-7-17-19: n=528929554562
      after-pseudoprime-3-5-7-11-13-17: n=301966798982
      after-carmichael: n=856666552250  # 5227 * 10453 * 15679: no small factor gives it away
      after-largest-square: n=999966000290  # 999983 * 999983
      largest-int: n=2147483648  # the answer fits 32 bits, but the last divisor's square does not
