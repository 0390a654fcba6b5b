// Sort the plants, try each pair as the first two landings, and prune.
#include <algorithm>
#include <iostream>
#include <vector>

static bool flat[5001][5001];

int main() {
    int rows, columns, count, best = 2;
    std::cin >> rows >> columns >> count;
    std::vector<std::pair<int, int>> plants(count);
    for (auto& [row, column] : plants) {
        std::cin >> row >> column;
        flat[row][column] = true;
    }
    std::sort(plants.begin(), plants.end());
    auto inside = [&](int r, int c) { return 1 <= r && r <= rows && 1 <= c && c <= columns; };
    for (int first = 0; first < count; first++) {
        auto [row, column] = plants[first];
        for (int second = first + 1; second < count; second++) {
            int down = plants[second].first - row, right = plants[second].second - column;
            if (row + best * down > rows) break;
            if (inside(row - down, column - right)) continue;
            if (!inside(row + best * down, column + best * right)) continue;
            int r = row, c = column, landings = 0;
            while (inside(r, c) && flat[r][c]) r += down, c += right, landings++;
            if (!inside(r, c)) best = std::max(best, landings);
        }
    }
    std::cout << (best > 2 ? best : 0) << "\n";
}
