/* The stages by which ranks share a world, as in stages.h. */
#pragma once

#define RANK_STAGES(ONCE, EACH, MARK, SCAN)                                \
    MARK(FIND_DEPOSITS, has_deposit, cell_count, ranks.deposits)           \
    SCAN(INDEX_DEPOSITS, count_deposits, cell_chunks, ranks.deposits.scan) \
    ONCE(SEAL_ENVELOPE, seal_envelope)                                     \
    EACH(PACK_MAIL, pack_mail, items_in_mail)                              \
    EACH(OPEN_MAIL, open_mail, items_in_mail)                              \
    EACH(TAKE_SUMS, take_sum, all_counters)
