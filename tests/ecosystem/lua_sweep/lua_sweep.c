/* Lua, unmodified, with each of its allocations failed in turn. The fake finds any leak. */
#include <vfake/fakes/allocator.h>
#include <vfake/test.h>

#include <lua5.4/lauxlib.h>
#include <lua5.4/lualib.h>

VF_SUITE("ecosystem.lua");

static const char script[] =
    "local function squares(n)\n"
    "  return coroutine.wrap(function() for i = 1, n do coroutine.yield(i * i) end end)\n"
    "end\n"
    "local words = {}\n"
    "for square in squares(20) do words[#words + 1] = ('%03d'):format(square) end\n"
    "table.sort(words, function(a, b) return a > b end)\n"
    "local text = table.concat(words, ' '):rep(30, ';'):gsub('0', '')\n"
    "return text:sub(1, 9) .. ' of ' .. #text\n";

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    (void)old_size;
    const vf_allocator *allocator = context;
    if (size > 0) return vf_allocator_resize(*allocator, block, size);
    vf_allocator_free(*allocator, block);
    return NULL;
}

static int run_script(lua_State *lua) {
    luaL_openlibs(lua);
    if (luaL_loadstring(lua, script) != LUA_OK) return lua_error(lua);
    lua_call(lua, 0, 1);
    return 1;
}

VF_TEST(a_script_gives_its_result_or_runs_out_of_memory, .sweep = true) {
    vf_fake_allocator *fake = vf_fake_allocator_new(NULL);
    vf_allocator allocator = vf_fake_allocator_resource(fake);
    lua_State *lua = lua_newstate(allocate, &allocator);
    if (!lua) {
        VF_ASSERT(vf_faulted());
        return;
    }
    lua_pushcfunction(lua, run_script);
    const int status = lua_pcall(lua, 0, 1, 0);
    const char *result = vf_format("%s", lua_tostring(lua, -1));
    lua_close(lua);

    if (status == LUA_OK) {
        VF_ASSERT_EQ(result, "4 361 324 of 1919");
        VF_ASSERT_GT(vf_fake_allocator_counts(fake).allocations, 300);
    } else {
        VF_ASSERT(vf_faulted(), "%s", result);
        VF_ASSERT_CONTAINS(result, "not enough memory");
    }
}
