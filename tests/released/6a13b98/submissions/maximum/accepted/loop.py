input()
best = -1000
for number in input().split():
    best = max(best, int(number))
print(best)
