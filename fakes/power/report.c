#include "report.h"

#include <string.h>

#include <vfake/check/scope.h>

/* The key comes from the loop's line and the shape of its workload. */
void vf_cut_loop_name(cut_loop *loop) {
    const fs_journal *journal = &loop->source->journal;
    const char *line = strrchr(loop->site, ':');
    uint64_t hash = vf_hash_bytes(line, strlen(line));
    for (size_t i = 0; i < journal->steps.count; i++) {
        const vf_fs_change *change = &journal->steps.items[i]->change;
        hash = vf_hash_number(
            hash + ((uint64_t)(change->offset + change->size) << 4 | (uint64_t)change->kind));
    }
    snprintf(loop->replay_key, sizeof loop->replay_key, "cut-%06x", (unsigned)(hash >> 40));
}

void vf_cut_loop_explain(cut_loop *loop) {
    vf_text report = {0};
    vf_text_printf(&report, "%s: in the state after this power cut, with %zu acknowledged:\n",
                   loop->site, loop->cut.acknowledged);
    vf_fakes_lock();
    vf_stretch_explain(&loop->states.stretch, &report);
    vf_fakes_unlock();
    vf_text_add(&report, "it left:\n");
    const fs_status status = loop->cut.fake->status;
    vf_volume_add_tree(loop->cut.fake, &report);
    loop->cut.fake->status = status;
    vf_remark("%s", report.items);
    vf_text_free(&report);
}

static struct {
    bool is_open, took_sample;
    size_t states;
} cut_tally;

static void remark_cut_tally(void *unused) {
    (void)unused;
    if (cut_tally.took_sample)
        vf_remark(
            "power cuts: a seeded sample of %zu states; for others, change --seed or raise .limit",
            cut_tally.states);
    else if (cut_tally.states > 0 && !vf_test_failed())
        vf_remark("power cuts: all %zu states", cut_tally.states);
    memset(&cut_tally, 0, sizeof cut_tally);
}

void vf_cut_tally_open(void) {
    if (!cut_tally.is_open) vf_at_teardown(remark_cut_tally, NULL);
    cut_tally.is_open = true;
}

void vf_cut_loop_tally(const cut_loop *loop) {
    cut_tally.took_sample |= loop->states.took_sample;
    cut_tally.states += loop->cut.number;
}
