# awk -f amalgamate.awk [-v numbered=1] PART...
#
# Joins C files into one, with the project's headers pasted where they are first included. A PART
# that starts with # is a line to print, and any other is a file. With `numbered`, a compiler's
# messages name the original files.

function exists(path,    line, status) {
    if (path in is_open) return 1
    status = (getline line <path)
    close(path)
    return status >= 0
}

# Returns the project's file that an #include line names, or "" for any other line.
function included_file(line, includer,    name, folders, i, path) {
    if (!match(line, /^#include ("[^"]*|<vfake\/[^>]*)/)) return ""
    name = substr(line, 11, RLENGTH - 10)
    sub(/[^\/]*$/, "", includer)
    split(includer " src/ include/", folders, " ")
    for (i = 1; i in folders; i++) {
        path = folders[i] name
        while (sub(/[^\/]+\/\.\.\//, "", path)) continue
        if (exists(path)) return path
    }
    print "amalgamate.awk: cannot find " name ", included in " includer | "cat >&2"
    exit 1
}

# A header that was pasted in one branch of an #if is needed again after that branch.
function forget_branch(    header) {
    for (header in pasted_at) if (pasted_at[header] == depth) pasted_at[header] = ""
}

function is_pasted(header) { return (header in pasted_at) && pasted_at[header] != "" }

# Prints a line of the file `path`. `depth` counts the open conditions that are not include guards.
function print_line(line, path) {
    print line
    if (line ~ /^#ifndef VFAKE_.*_H$/) {
        is_guard[++nesting] = 1
        pasted_at[path] = depth + 0
    } else if (line ~ /^#if/) {
        is_guard[++nesting] = 0
        depth++
    } else if (line ~ /^#el/) {
        forget_branch()
    } else if (line ~ /^#endif/ && !is_guard[nesting--]) {
        forget_branch()
        depth--
    }
}

# The macros that a source defines end with that source, as they do when it is compiled alone.
function print_file(path,    line, number, header, words, endings) {
    printf "\n/* ======== %s ======== */\n", path
    if (numbered) printf "#line 1 \"%s\"\n", path
    is_open[path] = 1
    while ((getline line <path) > 0) {
        sub(/\r$/, "", line)
        number++
        header = included_file(line, path)
        if (header == "") print_line(line, path)
        else if (!is_pasted(header)) {
            print_file(header)
            printf "/* ======== back in %s ======== */\n", path
        }
        if (header != "" && numbered) printf "#line %d \"%s\"\n", number + 1, path
        if (path ~ /\.c$/ && line ~ /^#define [A-Za-z]/ && split(line, words, /[ (]/))
            endings = endings "#undef " words[2] "\n"
    }
    close(path)
    delete is_open[path]
    printf "%s", endings
}

BEGIN {
    for (part = 1; part < ARGC; part++) {
        if (ARGV[part] ~ /^#/) print_line(ARGV[part], "")
        else if (!is_pasted(ARGV[part])) print_file(ARGV[part])
    }
}
