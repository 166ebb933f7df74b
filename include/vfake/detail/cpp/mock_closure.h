/* Keeping and calling what .does and VF_WHERE are given. */
#ifndef VFAKE_DETAIL_CPP_MOCK_CLOSURE_H
#define VFAKE_DETAIL_CPP_MOCK_CLOSURE_H

#include <vfake/check/scope.h>
#include <vfake/detail/mock_options.h>

extern "C++" {
#include <utility>

namespace vf_detail_cpp {

struct by_copy {};

/* A maker's hold on a copy of a callable. It holds none for a null function. */
class closure {
  public:
    template <class F> closure(by_copy, F &&callable) : closure() {
        using kept = std::decay_t<F>;
        if constexpr (std::is_pointer_v<std::remove_reference_t<F>>)
            if (!callable) return;
        held = vf_detail_closure_new(sizeof(kept), alignof(kept));
        construct<kept>(held->callable, static_cast<F &&>(callable));
        held->destroy = destroy<kept>;
        if constexpr (std::is_copy_constructible_v<kept>)
            held->copy = [](void *to, const void *from) noexcept {
                construct<kept>(to, *static_cast<const kept *>(from));
            };
    }
    closure(const closure &other) : held(other.held) {
        if (held) vf_detail_closure_retain(held);
    }
    closure &operator=(const closure &) = delete;
    ~closure() {
        if (held) vf_detail_closure_release(held);
    }

    vf_detail_closure *held = nullptr;

  private:
    closure() = default;
};

/* A check that fails inside a callable ends only that callable, by throwing this. So nothing is
 * thrown through the code under test. */
struct check_failed {};

inline thread_local unsigned running_callables;

struct running_callable {
    running_callable() { running_callables++; }
    ~running_callable() { running_callables--; }
};

#ifdef __cpp_exceptions
#define VF_DETAIL_TRY try
#define VF_DETAIL_CATCH(...) catch __VA_ARGS__
#else
#define VF_DETAIL_TRY
#define VF_DETAIL_CATCH(...)
#endif

struct running_answer : running_callable {
    const vf_detail_forward *call = vf_detail_closure_enter();
    ~running_answer() { vf_detail_closure_leave(call); }
};

template <class From, class To> constexpr bool narrows() {
    if constexpr (std::is_arithmetic_v<To> && std::is_scalar_v<From>)
        return sizeof(To) < sizeof(From) ||
               (std::is_integral_v<To> && std::is_floating_point_v<From>) ||
               (std::is_same_v<To, bool> && !std::is_same_v<From, bool>);
    else
        return false;
}

template <class... T> struct type_list {};

/* The parameters of a callable. One that has `auto` or overloads gives none. */
template <class R, class... A> type_list<A...> parameters_of(R (*)(A...), int);
template <class R, class C, class... A> type_list<A...> parameters_of(R (C::*)(A...), int);
template <class R, class C, class... A> type_list<A...> parameters_of(R (C::*)(A...) const, int);
template <class F> auto parameters_of(const F &, int) -> decltype(parameters_of(&F::operator(), 0));
template <class F> type_list<> parameters_of(const F &, long);

template <class... From, class... To>
constexpr bool any_narrows(type_list<From...>, type_list<To...>) {
    if constexpr (sizeof...(From) == sizeof...(To))
        return (narrows<From, std::decay_t<To>>() || ...);
    else
        return false;
}

/* A string that is made from marked bytes has their length, and does not stop at a NUL. */
template <class To, class From>
decltype(auto) as_taken(From &argument, [[maybe_unused]] const vf_detail_forward *call,
                        [[maybe_unused]] size_t index) {
    if constexpr (is_string<To> && std::is_convertible_v<From, const char *>) {
        const size_t size = vf_detail_marked_size(call, index);
        if (size == SIZE_MAX && !argument)
            vf_record_failure(
                nullptr, ".does takes a string, but the call passed NULL: take a const char *");
        return !argument          ? To()
               : size == SIZE_MAX ? To(argument)
               : size             ? To(argument, size)
                                  : To();
    } else {
        return (argument);
    }
}

template <class F, class... To, size_t... Index, class... From>
decltype(auto) call_with(F &callable, [[maybe_unused]] const vf_detail_forward *call,
                         type_list<To...>, std::index_sequence<Index...>, From &...arguments) {
    if constexpr (sizeof...(To) == sizeof...(From))
        return callable(as_taken<std::decay_t<To>>(arguments, call, Index)...);
    else
        return callable(arguments...);
}

template <class F, class Result, class... Parameters> Result answer(Parameters... arguments) {
    using taken = decltype(parameters_of(std::declval<F &>(), 0));
    static_assert(!any_narrows(type_list<Parameters...>{}, taken{}),
                  ".does would get only a part of an argument: give it the member's own types");
    const running_answer running;
    F &callable = *static_cast<F *>(running.call->closure->callable);
    VF_DETAIL_TRY {
        if constexpr (std::is_invocable_r_v<Result, F &, Parameters &...>)
            return static_cast<Result>(call_with(callable, running.call, taken{},
                                                 std::index_sequence_for<Parameters...>{},
                                                 arguments...));
        else if constexpr (std::is_invocable_r_v<Result, F &>)
            return static_cast<Result>(callable());
        else
            static_assert(sizeof(F) == 0, ".does must take the member's parameters, or none, and "
                                          "return its result; a method's first is its resource");
    }
    VF_DETAIL_CATCH((const check_failed &) { return Result(); })
}

/* A predicate is asked from inside the engine, so no exception may come out of it. */
template <class F, class Argument>
bool ask(const void *argument, [[maybe_unused]] size_t size, void *predicate) {
    const running_callable running;
    F &callable = *static_cast<F *>(predicate);
    VF_DETAIL_TRY {
        if constexpr (std::is_pointer_v<Argument>)
            return callable(reinterpret_cast<Argument>(const_cast<void *>(argument)));
        else if constexpr (is_string<Argument>)
            return callable(size == SIZE_MAX ? Argument(static_cast<const char *>(argument))
                                             : Argument(static_cast<const char *>(argument), size));
        else
            return callable(*static_cast<const Argument *>(argument));
    }
    VF_DETAIL_CATCH((...) {
        fail_for_exception("the predicate of a VF_WHERE");
        return false;
    })
}

} // namespace vf_detail_cpp
}

#endif
