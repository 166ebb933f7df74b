/* What every operation begins and ends with: the clock, the lock, failures and the listener. */
#include "fake.h"

#include <string.h>

const vf_operation vf_fs_operations[VF_FS_OP_COUNT] = {
    [VF_FS_OP_READ] = {"fs.read", EIO, true},
    [VF_FS_OP_SEEK] = {"fs.seek", EIO, true},
    [VF_FS_OP_SYNC] = {"fs.sync", EIO, true},
    [VF_FS_OP_CLOSE] = {"fs.close", EIO, true},
    [VF_FS_OP_STAT] = {"fs.stat", EIO, true},
    [VF_FS_OP_READLINK] = {"fs.readlink", EIO, true},
    [VF_FS_OP_LIST] = {"fs.list", EIO, true},
    [VF_FS_OP_CHMOD] = {"fs.chmod", EIO, true},
    [VF_FS_OP_SET_MODIFIED] = {"fs.set_modified", EIO, true},
    [VF_FS_OP_OPEN] = {"fs.open", EIO, true},
    [VF_FS_OP_WRITE] = {"fs.write", ENOSPC, true},
    [VF_FS_OP_TRUNCATE] = {"fs.truncate", EIO, true},
    [VF_FS_OP_MKDIR] = {"fs.mkdir", ENOSPC, true},
    [VF_FS_OP_RMDIR] = {"fs.rmdir", EIO, true},
    [VF_FS_OP_UNLINK] = {"fs.unlink", EIO, true},
    [VF_FS_OP_RENAME] = {"fs.rename", EIO, true},
    [VF_FS_OP_LINK] = {"fs.link", ENOSPC, true},
    [VF_FS_OP_SYMLINK] = {"fs.symlink", ENOSPC, true}};

int64_t vf_fake_fs_now(const vf_fake_fs *fake) {
    const int64_t year_2000 = 946684800 * VF_SECOND;
    return fake->options.clock.impl ? vf_clock_wall(fake->options.clock) : year_2000;
}

static inline void enter_fs_call(vf_fs_call *call, vf_fake_fs *fake, vf_fs_op op) {
    call->fake = fake;
    call->change.kind = 0;
    call->now = op >= VF_FS_OP_OPEN ? vf_fake_fs_now(fake) : 0;
    vf_own_lock(fake->lock);
    fake->was_used = true;
}

static const char *fs_op_name(vf_fs_op op) { return vf_fs_operations[op].label + strlen("fs."); }

int vf_fs_call_begin(vf_fs_call *call, vf_fs self, vf_fs_op op, const char *path,
                     const char *other) {
    vf_fake_fs *fake = VF_PROVIDER(vf_fake_fs, self);
    enter_fs_call(call, fake, op);
    if (!vf_fake_fs_is_live(fake, self.handle)) {
        vf_own_unlock(fake->lock);
        vf_panic(VF_ERR_DISPOSED, "%s on a fake vf_fs, which is disposed%s", fs_op_name(op),
                 fake->lock == &fake->own_lock ? ""
                                               : ": a crash state lasts for one round of its loop");
    }
    call->direct = self.handle % 2;
    return call->direct ? 0 : vf_failures_check_paths(&fake->failures, op, path, other);
}

int vf_file_call_begin(vf_fs_call *call, vf_file self, vf_fs_op op) {
    vf_fake_fs *fake = vf_fake_fs_of_file(vf_file_as_resource(self));
    enter_fs_call(call, fake, op);
    call->file = vf_open_file_find(fake, self.handle);
    if (!call->file) {
        vf_own_unlock(fake->lock);
        vf_panic(VF_ERR_DISPOSED, "%s on a fake vf_file, which is disposed: it was closed",
                 fs_op_name(op));
    }
    call->direct = call->file->direct || (self.handle & VF_FILE_BYPASS);
    if (call->direct) return 0;
    return vf_failures_check_paths(&fake->failures, op, call->file->path.items, NULL);
}

void vf_fs_note(vf_fs_call *call, const vf_inode *inode, vf_step *step) {
    vf_fake_fs *fake = call->fake;
    if (fake->options.on_change && !call->direct) call->change = step->change;
    if (!fake->journal.start) return;
    step->time = call->now;
    step->inode = inode->id;
    step->type = inode->type;
    step->mode = inode->mode;
    vf_journal_add(&fake->journal, step);
}

int vf_fs_call_end(vf_fs_call *call, int result) {
    const vf_fake_fs *fake = call->fake;
    vf_own_unlock(fake->lock);
    if (call->change.kind) fake->options.on_change(&call->change, fake->options.context);
    return result;
}
