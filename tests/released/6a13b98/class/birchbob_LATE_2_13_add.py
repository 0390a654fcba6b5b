print(sum(abs(int(n)) for n in input().split()))
