#include <stdio.h>

int largest(const int *numbers, int count);

int main(void) {
    int numbers[1000], count;
    if (scanf("%d", &count) != 1) return 1;
    for (int i = 0; i < count; i++) {
        if (scanf("%d", &numbers[i]) != 1) return 1;
    }
    printf("%d\n", largest(numbers, count));
    return 0;
}
