#include <vfake/test.h>

#include "support/shell.h"

/* Prints each link whose file is missing, or whose heading is. */
static const char broken_links[] = "for page in README.md docs/*.md; do"
                                   "  grep -oE '[^[]\\]\\([^): ]+\\)' $page | cut -c2- | tr -d "
                                   "'])(' | while IFS='#' read -r file heading; do"
                                   "    target=$(dirname $page)/${file:-$(basename $page)};"
                                   "    [ -e $target ] && { [ -z \"$heading\" ] ||"
                                   "      sed -n 's/^##* //p' $target | tr 'A-Z ' a-z- | tr -cd "
                                   "'a-z0-9_\\n-' | grep -qx -e $heading; } ||"
                                   "    echo $page: $file $heading;"
                                   "  done;"
                                   "done";

VF_TEST(lead_somewhere) { VF_ASSERT_EQ(shell("%s", broken_links).output, ""); }
