#include "call.h"

#include <vfake/check/scope.h>

const vf_operation vf_fscall_operations[FS_OP_COUNT] = {
    [FS_OP_READ] = {"fs.read", EIO, true},
    [FS_OP_SEEK] = {"fs.seek", EIO, true},
    [FS_OP_SYNC] = {"fs.sync", EIO, true},
    [FS_OP_CLOSE] = {"fs.close", EIO, true},
    [FS_OP_STAT] = {"fs.stat", EIO, true},
    [FS_OP_READLINK] = {"fs.readlink", EIO, true},
    [FS_OP_LIST] = {"fs.list", EIO, true},
    [FS_OP_CHMOD] = {"fs.chmod", EIO, true},
    [FS_OP_SET_MODIFIED] = {"fs.set_modified", EIO, true},
    [FS_OP_OPEN] = {"fs.open", EIO, true},
    [FS_OP_WRITE] = {"fs.write", ENOSPC, true},
    [FS_OP_TRUNCATE] = {"fs.truncate", EIO, true},
    [FS_OP_MKDIR] = {"fs.mkdir", ENOSPC, true},
    [FS_OP_RMDIR] = {"fs.rmdir", EIO, true},
    [FS_OP_UNLINK] = {"fs.unlink", EIO, true},
    [FS_OP_RENAME] = {"fs.rename", EIO, true},
    [FS_OP_LINK] = {"fs.link", ENOSPC, true},
    [FS_OP_SYMLINK] = {"fs.symlink", ENOSPC, true}};

int64_t vf_volume_now(const vf_fake_fs *fake) {
    const int64_t year_2000 = 946684800 * VF_SECOND;
    return fake->options.clock.impl ? vf_clock_wall(fake->options.clock) : year_2000;
}

const vf_detail_file_clock *vf_detail_file_clock_now;

/* A time outside the span of the fake's own clock was set by hand, and stays as it is. */
static void take_redirects_clock(vf_fake_fs *fake) {
    const vf_detail_file_clock *source = vf_detail_file_clock_now;
    const vf_clock clock = vf_clock_create_custom(0, &source->impl);
    const int64_t before = vf_volume_now(fake), now = vf_clock_wall(clock);
    const bool is_real = source->is_real();
    vf_fakes_lock();
    for (fs_tree *tree = fake->tree; tree && tree != fake->borrowed && now != before;
         tree = tree->below) {
        tree->real_times_from = is_real ? now : 0;
        for (vf_entry *entry = NULL; (entry = vf_table_next(&tree->by_id, entry));) {
            fs_inode *inode = (fs_inode *)entry;
            if (fake->first_time <= inode->modified && inode->modified <= before)
                inode->modified += now - before;
        }
    }
    fake->options.clock = clock;
    vf_fakes_unlock();
}

static bool lacks_redirects_clock(const vf_fake_fs *fake) {
    const vf_detail_file_clock *source = vf_detail_file_clock_now;
    return source && fake->options.clock.impl != &source->impl;
}

int vf_detail_fs_take_clock(vf_fs fs) {
    vf_fake_fs *fake = vf_volume_behind(fs);
    if (fake && lacks_redirects_clock(fake)) take_redirects_clock(fake);
    return fake ? 0 : VF_DETAIL_NOT_FAKE;
}

static inline void enter_fs_call(fs_call *call, vf_fake_fs *fake, fs_op op) {
    call->fake = fake;
    call->file = NULL;
    call->change.kind = 0;
    call->now = op >= FS_OP_OPEN ? vf_volume_now(fake) : 0;
    vf_fakes_lock();
    fake->status.was_used = true;
}

static const char *fs_op_name(fs_op op) {
    return vf_fscall_operations[op].label + sizeof "fs." - 1;
}

int vf_fscall_begin(fs_call *call, vf_fs self, fs_op op, const char *path, const char *other) {
    vf_fake_fs *fake = VF_PROVIDER(vf_fake_fs, self);
    if (lacks_redirects_clock(fake) && vf_detail_file_clock_now->is_caller_redirected())
        take_redirects_clock(fake);
    enter_fs_call(call, fake, op);
    if (!volume_is_live(fake, self.handle)) {
        vf_fakes_unlock();
        vf_panic(VF_ERR_DISPOSED, "%s on a fake vf_fs, which is disposed%s", fs_op_name(op),
                 fake->borrowed ? ": a crash state lasts for one round of its loop" : "");
    }
    call->direct = self.handle & FS_BYPASS;
    return call->direct ? 0 : vf_failures_check_paths(&fake->failures, op, path, other);
}

int vf_fscall_begin_on_file(fs_call *call, vf_file self, fs_op op) {
    vf_fake_fs *fake = volume_of_file(vf_file_as_resource(self));
    enter_fs_call(call, fake, op);
    call->file = find_open_file(&fake->files, self.handle);
    if (!call->file) {
        vf_fakes_unlock();
        vf_panic(VF_ERR_DISPOSED, "%s on a fake vf_file, which is disposed: it was closed",
                 fs_op_name(op));
    }
    call->direct = call->file->direct || (self.handle & FS_BYPASS);
    if (call->direct) return 0;
    return vf_failures_check_paths(&fake->failures, op, call->file->path, NULL);
}

fs_inode *vf_fscall_change(fs_call *call, fs_inode *inode, fs_step *step) {
    step->time = call->now;
    if (call->fake->options.on_change && !call->direct && !step->has_failed)
        call->change = step->change;
    return vf_volume_take_step(call->fake, step, inode);
}

static void tell_fs_listener(void *context) {
    const fs_call *call = context;
    call->fake->options.on_change(&call->change, call->fake->options.context);
}

int vf_fscall_end(fs_call *call, int result) {
    vf_fake_fs *fake = call->fake;
    if (volume_is_in_child(fake)) {
        vf_volume_log_status(fake);
        if (call->file) vf_volume_log_file(fake, call->file, false);
    }
    vf_fakes_unlock();
    if (call->change.kind) vf_call_out(tell_fs_listener, call);
    return result;
}
