/* Trees, at the level below paths. */
#include <vfake/test.h>

#include "../../../fakes/fs/tree.h"

VF_SUITE("unit.fs.trees");

static vf_tree *base;
static vf_inode *root;

static void free_tree(void *tree) { vf_tree_free(tree); }

static vf_tree *tree_over(vf_tree *below) {
    vf_tree *tree = vf_tree_new(below);
    vf_defer(free_tree, tree);
    return tree;
}

VF_BEFORE_EACH {
    base = tree_over(NULL);
    root = vf_tree_add(base, 1, VF_FOLDER, 0755, NULL);
}

VF_TEST(names_with_one_hash_stay_apart) {
    static const vf_filename names[] = {{"ab", 2, 7}, {"ac", 2, 7}, {"a", 1, 7}};
    for (size_t i = 0; i < 3; i++)
        vf_folder_set(base, root, &names[i], vf_tree_add(base, 2 + i, VF_REGULAR_FILE, 0, NULL));
    for (size_t i = 0; i < 3; i++) VF_ASSERT_EQ(vf_folder_get(base, root, &names[i])->id, 2 + i);
}

VF_TEST(a_removed_folder_forgets_its_parent_which_may_be_freed_first) {
    const vf_filename name = {"d", 1, 7};
    vf_inode *folder = vf_tree_add(base, 2, VF_FOLDER, 0755, NULL);
    vf_folder_set(base, root, &name, folder);
    VF_ASSERT(folder->parent == root);
    vf_folder_set(base, root, &name, NULL);
    VF_ASSERT(folder->parent == NULL);
}

VF_TEST(each_inode_is_indexed_once_and_only_while_it_lasts) {
    tree_over(base);
    vf_tree *upper = tree_over(base);
    VF_ASSERT_EQ(base->by_id.count, 1);
    vf_tree_collect(upper, vf_tree_add(upper, 2, VF_REGULAR_FILE, 0, NULL));
    VF_ASSERT_EQ(upper->by_id.count, 0);
}
