/* An allocator that counts, limits, fails and checks. C11 and C++17.
 *
 * A leak, a double or foreign free, a write just outside a block and a write to a freed block each
 * fail the test. A resize moves the block, unless it is large and has been resized many times.
 * docs/ready-made-fakes.md has the limits.
 *
 * It is freed when the test ends. Any thread may call these. */
#ifndef VFAKE_FAKES_ALLOCATOR_H
#define VFAKE_FAKES_ALLOCATOR_H

#include <vfake/allocator.h>
#include <vfake/fakes/failure.h>

VF_DETAIL_BEGIN_C

typedef struct vf_fake_allocator vf_fake_allocator;

typedef struct vf_fake_allocator_options {
    size_t budget;     /* the most bytes live at once; 0 is no limit */
    uint64_t panic_at; /* Making the block with this number panics, which stops a debugger. */
} vf_fake_allocator_options;

/* `options` may be NULL, and is copied. */
vf_fake_allocator *vf_fake_allocator_new(const vf_fake_allocator_options *options);
vf_allocator vf_fake_allocator_resource(vf_fake_allocator *fake);

/* Here 0 means 0, and SIZE_MAX no limit. Live blocks stay, and may always shrink. */
void vf_fake_allocator_set_budget(vf_fake_allocator *fake, size_t budget);

/* Bytes are those asked for. A resize of NULL is an allocation; a free of NULL is not counted. A
 * block that is kept is not live. */
typedef struct vf_allocator_counts {
    uint64_t allocations, resizes, frees; /* that succeeded */
    uint64_t failures;
    size_t live_blocks, live_bytes;
    size_t peak_blocks, peak_bytes;
} vf_allocator_counts;

vf_allocator_counts vf_fake_allocator_counts(vf_fake_allocator *fake);

/* vf_fake_allocator_fail(fake, "allocate", options of vf_failure...)
 *
 * The operations are allocator.allocate, which covers allocate_aligned, and allocator.resize. Both
 * have ENOMEM, and "*" counts both. */
#define vf_fake_allocator_fail(fake, ...) \
    VF_PLAN_FAILURE(vf_fake_allocator_failures(fake), __VA_ARGS__)
vf_failures *vf_fake_allocator_failures(vf_fake_allocator *fake);

VF_DETAIL_END_C

#endif
