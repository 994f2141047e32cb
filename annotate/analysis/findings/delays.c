#include "annotate/analysis/findings/delays.h"

#include "annotate/analysis/findings/sentence.h"
#include "annotate/symbols/names/spelling.h"

static const double LEAST_SHARE = 0.1;
/* In seconds. A short run waits for a disk by chance, but hardly for a lock. */
static const double LEAST_DELAY = 0.05, LEAST_LOCK_DELAY = 0.01;

struct words {
    const char *verb, *purpose;
};

struct delayed {
    const struct charge *charge;
    double share, seconds;
    bool is_of_run, is_estimate, overlaps;
};

static void add(struct inquiry *inquiry, struct words words, struct delayed delayed)
{
    const struct charge *charge = delayed.charge;
    SAY(inquiry, "%s %s %s%s%s", sentence_spot(inquiry, ledger_spot(charge), charge->traced),
        words.verb, delayed.is_estimate ? "about " : "", sentence_time(inquiry, delayed.seconds),
        words.purpose);
    if (charge->traced && !name_is_missing(inquiry->tally->functions.at[charge->callee].name))
        SAY(inquiry, " in %s", sentence_function(inquiry, charge->callee));
    if (delayed.overlaps)
        SAY(inquiry, ", summed over threads");
    if (delayed.is_of_run)
        SAY(inquiry, ": %s of the run", sentence_percent(inquiry, delayed.share));
    inquiry_add(inquiry, delayed.share, ledger_spot(charge));
}

static double share_like(const struct ledger *ledger, const struct charge *wanted)
{
    ARRAY_EACH (charge, ledger->charges)
        if (memcmp(charge, wanted, offsetof(struct charge, share)) == 0)
            return charge->share;
    return 0;
}

/* Where many spots wait a little each, the first is named all the same. */
static void seek_in_trace(struct inquiry *inquiry, enum wait_kind kind, struct words words)
{
    const struct waiting *waiting = &inquiry->waiting;
    struct measure delay = waiting_measure(inquiry->measures, waiting, wait_delay_event(kind)),
                   wait = waiting_measure(inquiry->measures, waiting, wait_time_event(kind));
    double shrinkage = kind == WAIT_LOCK ? 1 : waiting->shrinkage;
    double least = kind == WAIT_LOCK ? LEAST_LOCK_DELAY : LEAST_DELAY;
    if (waiting->shares[kind] < LEAST_SHARE ||
        waiting_seconds(inquiry->tally, &delay) * shrinkage < least ||
        !inquiry_has_shares(inquiry, &delay) || !inquiry_has_shares(inquiry, &wait))
        return;
    AUTO(ledger) delays = ledger_of(&inquiry->causes, &delay);
    AUTO(ledger) waits = ledger_of(&inquiry->causes, &wait);
    ARRAY_EACH (charge, delays.charges) {
        double share = charge->share * waiting->shares[kind];
        if (charge != delays.charges.at && share < LEAST_SHARE)
            break;
        double seconds = share_like(&waits, charge) * waiting_seconds(inquiry->tally, &wait);
        bool overlaps = kind == WAIT_LOCK || seconds > waiting->traced;
        /* A wait for a traced child lasts as long as tracing makes the child. */
        double scale = !overlaps && waiting->length > 0 &&
                               seconds * shrinkage > WAITING_DRAWN_OUT * waiting->length
                           ? waiting->length / waiting->traced
                           : shrinkage;
        add(inquiry, words,
            (struct delayed){charge, share, seconds * scale, waiting->is_of_run, scale < 1,
                             overlaps});
    }
}

/* The causes, but with input and output standing for the calls of this kind, and no other purpose.
 * The caller frees the result. */
static enum cause *mark_calls(const struct inquiry *inquiry, enum wait_kind kind, bool *has_tasks)
{
    const struct tally *tally = inquiry->tally;
    enum cause *causes = memory_zeroed(tally->functions.count, sizeof *causes);
    AUTO(well_known) known = {0};
    for (uint32_t id = 0; id < tally->functions.count; id++) {
        if (inquiry->causes.of[id] == CAUSE_OWN)
            continue;
        struct span name = well_known_bare(&known, tally->functions.at[id].raw_name);
        causes[id] = wait_kind_of_call(name) == kind ? CAUSE_IO : CAUSE_LIBRARY;
        *has_tasks |= span_is(name, "pthread_create") || span_is(name, "fork");
    }
    return causes;
}

/* Valgrind runs one thread at a time, so it says nothing of locks, nor whether another thread was
 * busy during a wait. Only a count of the time in which none was can vouch for that. */
static void seek_in_callgrind(struct inquiry *inquiry, enum wait_kind kind, struct words words)
{
    const struct system_calls *calls = &inquiry->waiting.calls;
    double all = calls->seconds;
    if (kind == WAIT_LOCK || all < LEAST_DELAY || !inquiry_has_shares(inquiry, &calls->wait))
        return;
    bool has_tasks = false, is_of_run = inquiry->waiting.length > 0;
    AUTO_FREE enum cause *marks = mark_calls(inquiry, kind, &has_tasks);
    struct causes causes = inquiry->causes;
    causes.of = marks;
    AUTO(ledger) ledger = ledger_of(&causes, &calls->wait);
    ARRAY_EACH (charge, ledger.charges) {
        double seconds = charge->share * all;
        double share = is_of_run ? MIN(seconds / inquiry->waiting.length, inquiry->waiting.share)
                                 : seconds / (ledger.shares[CAUSE_IO] * all + calls->work);
        if (charge->cause == CAUSE_IO && share >= LEAST_SHARE && seconds >= LEAST_DELAY &&
            (is_of_run || !has_tasks)) {
            add(inquiry, words, (struct delayed){charge, share, seconds, .is_of_run = is_of_run});
            inquiry->waiting.share += is_of_run ? 0 : share;
        }
    }
}

void delays_seek(struct inquiry *inquiry, enum wait_kind kind, const char *verb,
                 const char *purpose)
{
    if (inquiry->waiting.delay)
        seek_in_trace(inquiry, kind, (struct words){verb, purpose});
    else
        seek_in_callgrind(inquiry, kind, (struct words){verb, purpose});
}
