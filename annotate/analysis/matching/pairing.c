#include "annotate/analysis/matching/pairing.h"

struct pairing pairing_new(uint32_t first_count, uint32_t second_count)
{
    struct pairing pairing = {0};
    for (unsigned side = 0; side < 2; side++)
        while (pairing.partners[side].count < (side ? second_count : first_count))
            ARRAY_PUSH(pairing.partners[side], NO_ID);
    return pairing;
}

static void end_round(struct pairing *pairing)
{
    strings_free(&pairing->keys);
    suffixes_free(&pairing->suffixes);
    free(pairing->holders.at);
    *pairing = (struct pairing){.partners = {pairing->partners[0], pairing->partners[1]}};
}

void pairing_free(struct pairing *pairing)
{
    end_round(pairing);
    free(pairing->partners[0].at);
    free(pairing->partners[1].at);
}

void pairing_join(struct pairing *pairing, const uint32_t pair[2])
{
    if (pairing_is_single(pairing, 0, pair[0]) && pairing_is_single(pairing, 1, pair[1]))
        for (unsigned side = 0; side < 2; side++)
            pairing->partners[side].at[pair[side]] = pair[!side];
}

static void hold(struct pairing *pairing, uint32_t id, unsigned side, uint32_t member)
{
    if (id == NO_ID || member == NO_ID)
        return;
    while (id >= pairing->holders.count)
        ARRAY_PUSH(pairing->holders, (struct holders){.member = {NO_ID, NO_ID}});
    struct holders *holders = &pairing->holders.at[id];
    holders->several |= holders->member[side] != NO_ID && holders->member[side] != member;
    holders->member[side] = member;
}

void pairing_offer_key(struct pairing *pairing, unsigned side, uint32_t member, struct span key)
{
    if (pairing_is_single(pairing, side, member))
        hold(pairing, strings_id(&pairing->keys, key), side, member);
}

void pairing_offer_path(struct pairing *pairing, unsigned side, uint32_t member, const char *path,
                        uint32_t kind)
{
    if (pairing_is_single(pairing, side, member))
        hold(pairing, suffixes_add(&pairing->suffixes, path, kind), side, member);
}

static bool is_pair(const struct holders *holders)
{
    return !holders->several && holders->member[0] != NO_ID && holders->member[1] != NO_ID;
}

/* Longer suffixes have higher ids. Those who do not pair at one try again at the next shorter. */
void pairing_settle(struct pairing *pairing, pairing_test *allows, const void *context)
{
    for (uint32_t id = pairing->holders.count; id-- > 0;) {
        struct holders holders = pairing->holders.at[id];
        uint32_t shorter = pairing->suffixes.all.at ? pairing->suffixes.all.at[id].shorter : NO_ID;
        if (is_pair(&holders) && (!allows || allows(context, holders.member))) {
            pairing_join(pairing, holders.member);
        } else if (shorter != NO_ID) {
            hold(pairing, shorter, 0, holders.member[0]);
            hold(pairing, shorter, 1, holders.member[1]);
            pairing->holders.at[shorter].several |= holders.several;
        }
    }
    end_round(pairing);
}

struct vote {
    uint32_t pair[2]; /* The key. */
    uint32_t count;
};

static int by_votes(const void *a, const void *b)
{
    const struct vote *left = a, *right = b;
    int order = ORDER(right->count, left->count);
    order = order ? order : ORDER(left->pair[0], right->pair[0]);
    return order ? order : ORDER(left->pair[1], right->pair[1]);
}

void pairing_settle_by_content(struct pairing *pairing)
{
    uint32_t *held[] = {memory_zeroed(pairing->partners[0].count, sizeof(uint32_t)),
                        memory_zeroed(pairing->partners[1].count, sizeof(uint32_t))};
    ARRAY(struct vote) votes = {0};
    struct index index = {0};
    ARRAY_EACH (holders, pairing->holders) {
        for (unsigned side = 0; side < 2; side++)
            if (!holders->several && holders->member[side] != NO_ID)
                held[side][holders->member[side]]++;
        if (!is_pair(holders))
            continue;
        uint32_t id = index_intern(&index, KEYED(votes, sizeof holders->member), holders->member);
        if (id == votes.count || !votes.at)
            ARRAY_PUSH(votes, (struct vote){{holders->member[0], holders->member[1]}, 0});
        votes.at[id].count++;
    }
    ARRAY_SORT(votes, by_votes);
    ARRAY_EACH (vote, votes)
        if (2 * vote->count >= MIN(held[0][vote->pair[0]], held[1][vote->pair[1]]))
            pairing_join(pairing, vote->pair);
    free(held[0]);
    free(held[1]);
    free(votes.at);
    index_free(&index);
    end_round(pairing);
}
