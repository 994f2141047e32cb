// One slow and one fast way to count the primes below a limit.
#include <cstdio>
#include <vector>

// Without noinline, -O2 may fold both functions into main, and gprof would see only that.
[[gnu::noinline]] int count_slowly(int limit)
{
    int count = 0;
    for (int number = 2; number < limit; number++) {
        int divisor = 2;
        while (number % divisor != 0)
            divisor++;
        count += divisor == number;
    }
    return count;
}

[[gnu::noinline]] int count_quickly(int limit)
{
    std::vector<char> crossed_out(limit);
    int count = 0;
    for (int number = 2; number < limit; number++) {
        if (crossed_out[number])
            continue;
        count++;
        for (int multiple = 2 * number; multiple < limit; multiple += number)
            crossed_out[multiple] = 1;
    }
    return count;
}

int main()
{
    const int limit = 30000;
    std::printf("%d primes by division\n", count_slowly(limit));
    std::printf("%d primes by the sieve\n", count_quickly(limit));
}
