#include "parsers/model/waits.h"

#include "parsers/base/memory.h"

const char *wait_calls_of(enum wait_kind kind)
{
    static const char *const calls[WAIT_NONE] = {
        [WAIT_LOCK] = "flock",
        [WAIT_SLEEP] = "nanosleep clock_nanosleep",
        [WAIT_IO] = "read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 "
                    "recvfrom recvmsg recvmmsg sendto sendmsg sendmmsg connect accept accept4 "
                    "poll ppoll select pselect6 epoll_wait epoll_pwait epoll_pwait2 "
                    "open openat fsync fdatasync sync syncfs sync_file_range msync "
                    "sendfile splice copy_file_range io_getevents io_pgetevents io_uring_enter",
        [WAIT_OTHERS] = "futex futex_waitv wait4 waitid waitpid vfork pause rt_sigsuspend "
                        "rt_sigtimedwait semop semtimedop msgrcv msgsnd mq_timedreceive "
                        "mq_timedsend",
    };
    return calls[kind];
}

enum wait_kind wait_kind_of_call(struct span name)
{
    for (enum wait_kind kind = 0; kind < WAIT_NONE; kind++)
        for (struct span rest = span_of(wait_calls_of(kind)); rest.size;)
            if (span_equal(span_take_word(&rest), name))
                return kind;
    return WAIT_NONE;
}

const char *wait_delay_event(enum wait_kind kind)
{
    static const char *const names[WAIT_CAUSES] = {"lock-delay", "sleep-delay", "io-delay"};
    return names[kind];
}

const char *wait_time_event(enum wait_kind kind)
{
    static const char *const names[WAIT_CAUSES] = {"lock-wait", "sleep-wait", "io-wait"};
    return names[kind];
}

bool wait_is_for_lock(struct span function)
{
    /* The C library, OpenMP, Rust and parking_lot. */
    static const char *const parts[] = {
        "lll_lock_wait",    "mutex_lock",          "mutex_timedlock", "mutex_clocklock",
        "pthread_rwlock",   "GOMP_critical",       "GOMP_atomic",     "omp_set_",
        "lock_contended",   "read_contended",      "write_contended", "lock_slow",
        "lock_shared_slow", "lock_exclusive_slow",
    };
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (span_contains(function, parts[i]))
            return true;
    return false;
}
