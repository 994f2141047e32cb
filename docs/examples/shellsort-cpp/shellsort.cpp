// Shell sort: insertion sorts over ever smaller gaps.
#include <algorithm>
#include <cstdio>
#include <vector>

[[gnu::noinline]] void shell_sort(std::vector<int> &values)
{
    int count = values.size();
    for (int gap = count / 2; gap > 0; gap /= 2) {
        for (int i = gap; i < count; i++) {
            int value = values[i];
            int j = i;
            while (j >= gap && values[j - gap] > value) {
                values[j] = values[j - gap];
                j -= gap;
            }
            values[j] = value;
        }
    }
}

int main()
{
    std::vector<int> values(300000);
    long long seed = 1;
    for (int &value : values) {
        seed = seed * 48271 % 2147483647;
        value = seed;
    }
    shell_sort(values);
    std::printf("median %d\n", values[values.size() / 2]);
    return std::is_sorted(values.begin(), values.end()) ? 0 : 1;
}
