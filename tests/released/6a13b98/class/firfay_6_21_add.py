print(eval(input().replace(' ', '+')))
