"""Count down with the Miller-Rabin test, which these bases make exact below 3 * 10**14."""

BASES = (2, 3, 5, 7, 11, 13, 17)


def is_prime(n):
    if any(n % base == 0 for base in BASES):
        return n in BASES
    odd, twos = n - 1, 0
    while odd % 2 == 0:
        odd, twos = odd // 2, twos + 1
    return all(
        pow(base, odd, n) == 1 or any(pow(base, odd << k, n) == n - 1 for k in range(twos))
        for base in BASES
    )


print(next(filter(is_prime, range(int(input()) - 1, 1, -1))))
