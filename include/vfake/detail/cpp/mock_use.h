/* What stubs and checks expand to in C++. The engine returns from a failed one, and the test is
 * then ended from here, by an exception. */
#ifndef VFAKE_DETAIL_CPP_MOCK_USE_H
#define VFAKE_DETAIL_CPP_MOCK_USE_H

#include <vfake/detail/cpp/mock_leaves.h>
#include <vfake/detail/mock_member.h>

extern "C++" {
namespace vf_detail_cpp {

/* One use of a macro, in the function that has that name. */
struct use {
    vf_detail_site site;
    const char *function;

    /* Where an exception would end the process, a failed test goes on instead. */
    void conclude(const char *note = nullptr) const {
        if (!vf_detail_report_waiting_failure(&site, note)) return;
        if (*function == '~' || std::uncaught_exceptions()) return;
#ifdef __cpp_exceptions
        if (running_callables) throw check_failed{};
#endif
        if (const vf_detail_stopper stop = vf_detail_prepare_stop()) stop();
    }

    template <class... Parameters>
    void call(void (*engine)(const vf_detail_site *, Parameters...),
              exactly<Parameters>... arguments) const {
        engine(&site, arguments...);
        conclude();
    }

    template <class T>
    void fault_all(const vf_impl *mock, const char *spelling, const T &result) const {
        call(vf_detail_fault_all, mock, operand_or_null(spelling, result), spelling,
             std::is_enum_v<T>, false);
    }

    /* C++17 evaluates this before the arguments of the call that follows it. */
    const use &matching() const {
        vf_detail_begin_statement();
        return *this;
    }

    size_t count(vf_detail_calls calls) const {
        const size_t matches = vf_detail_count_calls(&site, calls);
        conclude();
        return matches;
    }

    void in_order(std::initializer_list<vf_detail_calls> steps) const {
        call(vf_detail_assert_in_order, steps.begin());
    }
};

inline use used_at(const char *place, const char *text,
                   const char *function = __builtin_FUNCTION()) {
    return {{place, text, true}, function};
}

template <class Member>
static auto call_at(use here, Member &member, vf_detail_which_call which, long long index) {
    std::remove_const_t<std::remove_pointer_t<decltype(member.calls)>> copy{};
    vf_detail_call_at(&here.site, &member.vf_detail, which, index, &copy, sizeof copy);
    here.conclude();
    return copy;
}

/* What VF_CALLS gives. It borrows from its statement, so it can't be used from a variable. */
class chosen_calls {
  public:
    explicit chosen_calls(vf_detail_options matchers) : given(matchers) {}
    operator vf_detail_calls() && { return vf_detail_calls_with(given, room); }

  private:
    vf_detail_options given;
    vf_matcher room[VF_DETAIL_MOST_MATCHERS]{};
};

template <class T> long long integer(T number) {
    static_assert(kind<T> == VF_DETAIL_KIND_SIGNED || kind<T> == VF_DETAIL_KIND_UNSIGNED ||
                      kind<T> == VF_DETAIL_KIND_BOOL,
                  "this must be an integer of at most 64 bits, or it would be cut down");
    return static_cast<long long>(number);
}

template <template <class> class Atomic, class T>
auto integer(const Atomic<T> &number) -> decltype(integer(number.load())) {
    return integer(number.load());
}

template <class Mock> static vf_detail_members members(Mock *const &mock) {
    return vf_detail_all_members(&mock->vf_detail);
}

template <class Member, class = decltype(Member::vf_stub)>
static vf_detail_members members(Member &member) {
    return vf_detail_one_member(&member.vf_detail);
}

template <class Options>
vf_detail_function spied(Options *, typename Options::vf_function function) {
    return reinterpret_cast<vf_detail_function>(function);
}

} // namespace vf_detail_cpp
}

// clang-format off
#define VF_DETAIL_USED(text) vf_detail_cpp::used_at(VF_HERE, text)

/* In C++ each option is a value that says what it is, so there is no outline. */
#define VF_DETAIL_OUTLINE(...)

#define VF_DETAIL_IS_EXPECTATION_stub false
#define VF_DETAIL_IS_EXPECTATION_expect true
#define VF_DETAIL_STUB(kind, text, outline, member, ...) \
    VF_DETAIL_USED(text "\0" #__VA_ARGS__).matching().call(vf_detail_stub_with, VF_DETAIL_IS_EXPECTATION_##kind, VF_DETAIL_OPTION_LIST(member, VF_DETAIL_OPTIONS_OF(member), __VA_ARGS__))
#define VF_DETAIL_SPY(text, member, function) \
    VF_DETAIL_USED(text).call(vf_detail_spy, &(member).vf_detail, vf_detail_cpp::spied(decltype((member).vf_stub){}, function))
#define VF_DETAIL_FAULT_ALL(text, mock, spelling, ...) \
    VF_DETAIL_USED(text).fault_all(&(mock)->vf_detail, spelling, __VA_ARGS__)

#define VF_DETAIL_ON_MEMBERS(text, function, mock) VF_DETAIL_USED(text).call(function, vf_detail_cpp::members(mock))
#define VF_DETAIL_ON_EVERY_MOCK(text, ...) VF_DETAIL_USED(text).call(vf_detail_assert_no_calls_left)

#define VF_DETAIL_CALLS(outline, member, ...) \
    vf_detail_cpp::chosen_calls(VF_DETAIL_OPTION_LIST(member, VF_DETAIL_OPTIONS_OF(member).when, __VA_ARGS__))
#define VF_DETAIL_CALL(text, member, which, index) \
    vf_detail_cpp::call_at(VF_DETAIL_USED(text), member, which, vf_detail_cpp::integer(index))
#define VF_DETAIL_CALL_COUNT(text, calls) VF_DETAIL_USED(text).matching().count(calls)
#define VF_DETAIL_CALLED(text, outline, member, count, ...) \
    VF_DETAIL_USED(text).matching().call(vf_detail_assert_called, VF_DETAIL_CALLS(, member, __VA_ARGS__), vf_detail_cpp::integer(count))
#define VF_DETAIL_CALLED_WITHIN(text, outline, member, count, seconds, ...)                        \
    VF_DETAIL_USED(text).matching().call(vf_detail_assert_called_within, VF_DETAIL_CALLS(, member, __VA_ARGS__), \
                             vf_detail_cpp::integer(count), static_cast<double>(seconds))
#define VF_DETAIL_IN_ORDER(text, ...) VF_DETAIL_USED(text).matching().in_order({__VA_ARGS__, {}})

#define VF_DETAIL_LEAVES(text, ...)                                                                \
    vf_detail_cpp::assert_leaves(VF_DETAIL_USED(text), [&] { VF_DETAIL_FIRST(__VA_ARGS__); },       \
        [&]() -> const char * { return VF_DETAIL_IF_NO_MORE(VF_DETAIL_SECOND(__VA_ARGS__, VF_DETAIL_NO_MORE), VF_DETAIL_NO_NOTE, VF_DETAIL_NOTE)(__VA_ARGS__); })
#define VF_DETAIL_NO_NOTE(statement) nullptr
#define VF_DETAIL_NOTE(statement, ...) vf_format(__VA_ARGS__)
// clang-format on

#endif
