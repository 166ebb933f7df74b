# Gives the names that are private to one C file a prefix, so that files can be joined without clashes.
#
# Private are the macros, functions, variables, types, tags and enumerators that the file declares at
# file scope, except those that start with vf_, VF_ or _. This reads tokens and expands no macro. So a
# private name can't also be reached by pasting, or name a member that is passed to a macro; either
# way the joined file fails to compile.

# Fills token[1..token_count], and gap[i] with the space and comments before token i. A token in a
# preprocessor line has in_directive[i].
function read_tokens(text,    size, pending, directive, piece) {
    token_count = 0
    while (text != "") {
        if (match(text, /^\/\*/)) size = index(substr(text, 3), "*/") + 3
        else if (match(text, /^([ \t\r]+|\\?\n|\/\/[^\n]*)/)) size = RLENGTH
        else size = 0
        if (size) {
            piece = substr(text, 1, size)
            pending = pending piece
            if (piece == "\n") directive = 0
        } else {
            match(text, /^(#[ \t]*include[^\n]*|[A-Za-z0-9_]+|->|"([^"\\]|\\.)*"|'([^'\\]|\\.)*'|.)/)
            size = RLENGTH
            token[++token_count] = substr(text, 1, size)
            gap[token_count] = pending
            pending = ""
            if (text ~ /^#/) directive = 1
            in_directive[token_count] = directive
        }
        text = substr(text, size + 1)
    }
    token[token_count + 1] = token[token_count + 2] = ""
    gap[token_count + 1] = pending
}

function can_be_private(name) {
    return name ~ /^[A-Za-z]/ && name !~ /^(vf_|VF_)/ &&
           name !~ /^(main|struct|union|enum|alignas|static_assert)$/
}

# Whether token i is the name in a declarator. `nest` lists the brackets opened since its declaration
# began.
function is_declared(i, nest) {
    if (nest == "(") {
        if (token[i + 1] !~ /^[)[]$/) return 0
        while (token[--i] ~ /^(\*|const|volatile)$/) continue
        return token[i] token[i + 1] == "(*"
    }
    if (nest != "") return 0
    return token[i + 1] ~ /^[;,=:[{]$/ || (token[i + 1] == "(" && token[i + 2] != "*")
}

# What the bracket at token i opens: E an enum's body, S a struct's or a union's, or else itself.
function bracket_kind(i,    keyword) {
    if (token[i] != "{") return token[i]
    keyword = token[i - 1] ~ /^(struct|union|enum)$/ ? token[i - 1] : token[i - 2]
    return keyword == "enum" ? "E" : keyword ~ /^(struct|union)$/ ? "S" : "{"
}

# Fills is_private[name], and is_member[i] for the tokens that name a member instead.
function find_names(    i, nest, in_value, inner) {
    split("", is_private)
    split("", is_member)
    for (i = 1; i <= token_count; i++) {
        if (token[i - 1] == "->" || (token[i - 1] == "." && token[i - 2] != ".")) is_member[i] = 1
        else if (in_directive[i]) {
            if (token[i - 2] token[i - 1] == "#define" && can_be_private(token[i]))
                is_private[token[i]] = 1
        } else if (token[i] ~ /^[({[]$/) nest = nest bracket_kind(i)
        else if (token[i] ~ /^[])}]$/) nest = substr(nest, 1, length(nest) - 1)
        else if (nest == "" && token[i] ~ /^[=,;]$/) in_value = token[i] == "="
        else if (!can_be_private(token[i])) continue
        else if (nest ~ /^S*E$/) {
            if (token[i - 1] ~ /^[{,]$/) is_private[token[i]] = 1
        } else if (nest ~ /S/) {
            inner = nest
            sub(/.*S/, "", inner)
            if (token[i + 1] != "{" && is_declared(i, inner)) is_member[i] = 1
        } else if (!in_value && is_declared(i, nest)) is_private[token[i]] = 1
    }
}

function with_private_names(text, prefix,    i, result) {
    read_tokens(text)
    find_names()
    for (i = 1; i <= token_count; i++)
        result = result gap[i] ((token[i] in is_private) && !(i in is_member) ? prefix : "") token[i]
    return result gap[i]
}
