/* zlib's gz functions, which use descriptors, and Lua's io, which uses stdio. */
#include <lua5.4/lauxlib.h>
#include <lua5.4/lualib.h>
#include <string.h>
#include <zlib.h>

#include <vfake/fakes/allocator.h>
#include <vfake/fakes/fs.h>
#include <vfake/redirect.h>
#include <vfake/test.h>

VF_SUITE("ecosystem.redirect");

enum { SIZE = 40000 };

static bool pack(const unsigned char *bytes) {
    gzFile file = gzopen("data.gz", "wb");
    if (!file) return false;
    const bool is_written = gzwrite(file, bytes, SIZE) == SIZE;
    return gzclose(file) == Z_OK && is_written;
}

static bool unpack(unsigned char *bytes) {
    gzFile file = gzopen("data.gz", "rb");
    if (!file) return false;
    const bool is_read = gzread(file, bytes, SIZE) == SIZE;
    return gzclose(file) == Z_OK && is_read;
}

VF_TEST_WITH((zlib_survives_any_failure, .sweep = true), (vf_fs, fs), (vf_allocator, memory)) {
    unsigned char *bytes = vf_alloc(SIZE), *copy = vf_alloc(SIZE);
    for (size_t i = 0; i < SIZE; i++) bytes[i] = (unsigned char)(i * i * i >> 9);
    vf_redirect(.fs = fs, .allocator = memory);
    const bool has_worked = pack(bytes) && unpack(copy);
    VF_ASSERT(has_worked ? memcmp(copy, bytes, SIZE) == 0 : vf_faulted());
}

static const char script[] = "local out <close> = assert(io.open('notes', 'w'))\n"
                             "assert(out:write('one\\n', 2, '\\n')); assert(out:flush())\n"
                             "local words = {}\n"
                             "for line in io.lines('notes') do words[#words + 1] = line end\n"
                             "assert(os.rename('notes', 'done'))\n"
                             "return words[1] .. words[2]";

static int run_script(lua_State *lua) {
    luaL_openlibs(lua);
    if (luaL_dostring(lua, script) != LUA_OK) lua_error(lua);
    return 1;
}

VF_TEST_WITH((lua_survives_any_failure, .sweep = true), (vf_fs, fs), (vf_allocator, memory)) {
    vf_redirect(.fs = fs, .allocator = memory);
    lua_State *lua = luaL_newstate();
    VF_ASSERT(lua || vf_faulted());
    if (!lua) return;
    lua_pushcfunction(lua, run_script);
    if (lua_pcall(lua, 0, 1, 0) == LUA_OK) {
        VF_ASSERT_EQ(lua_tostring(lua, -1), "one2");
        VF_ASSERT_FILE(fs, "done", "one\n2\n");
    } else {
        VF_ASSERT(vf_faulted());
    }
    lua_close(lua);
}
