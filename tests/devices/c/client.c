/* Makes the calls in calls.inc and prints each answer: client +server=COMMAND +seconds=N */
#include "ascert_client.h"

static ascert_board board;

static void show(const ascert_answer *answer, bool is_step) {
    printf("%s\n", answer->text);
    if (answer->status == ASCERT_BOARD_BROKEN) exit(1);
    int warnings = *answer->warnings != 0;
    for (const char *at = answer->warnings; *at; at++) warnings += *at == '\n';
    printf("= %d %d", answer->status, warnings);
    if (is_step && answer->status != ASCERT_BOARD_UNJUDGED)
        printf(" %" PRIu64 " %d", answer->index, answer->transfers_known);
    for (uint64_t i = 0; i < answer->transfer_count; i++) {
        ascert_transfer block = answer->transfers[i];
        printf(" %" PRIu64 " %" PRIu64 " %" PRIu64, block.src, block.dst, block.length);
    }
    if (answer->status == ASCERT_BOARD_EXPECTED) {
        printf(" %d %" PRId64 " %" PRIu64 " ", answer->refused, answer->value, answer->value_mask);
        for (uint64_t i = 0; i < answer->size; i++) printf("%02x", answer->data[i]);
        printf("/");
        for (uint64_t i = 0; i < answer->size; i++) printf("%d", answer->known[i] == 0xff);
    }
    printf("\n");
}

int main(int count, char **words) {
    ascert_board_open(&board, strchr(words[1], '=') + 1, atoi(strchr(words[count - 1], '=') + 1));
#include "calls.inc"
    ascert_board_close(&board);
    return ascert_board_InitSocState(&board, NULL)->status != ASCERT_BOARD_BROKEN;
}
