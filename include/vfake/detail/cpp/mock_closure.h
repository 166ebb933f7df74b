/* Keeping and calling what .does and VF_WHERE are given. */
#ifndef VFAKE_DETAIL_CPP_MOCK_CLOSURE_H
#define VFAKE_DETAIL_CPP_MOCK_CLOSURE_H

#include <vfake/check/scope.h>
#include <vfake/detail/mock_options.h>

extern "C++" {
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
    }
    closure(const closure &) = delete;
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

template <class F, class Result, class... Parameters> Result answer(Parameters... arguments) {
    const running_answer running;
    F &callable = *static_cast<F *>(running.call->closure->callable);
    VF_DETAIL_TRY {
        if constexpr (std::is_invocable_r_v<Result, F &, Parameters &...>)
            return static_cast<Result>(callable(arguments...));
        else if constexpr (std::is_invocable_r_v<Result, F &>)
            return static_cast<Result>(callable());
        else
            static_assert(sizeof(F) == 0, ".does must take the member's parameters, or none, and "
                                          "return its result; a method's first is its resource");
    }
    VF_DETAIL_CATCH((const check_failed &) { return Result(); })
}

/* A predicate is asked from inside the engine, so no exception may come out of it. */
template <class F, class Argument> bool ask(const void *argument, void *predicate) {
    const running_callable running;
    F &callable = *static_cast<F *>(predicate);
    VF_DETAIL_TRY {
        if constexpr (std::is_pointer_v<Argument>)
            return callable(reinterpret_cast<Argument>(const_cast<void *>(argument)));
        else if constexpr (is_string<Argument>)
            return callable(Argument(static_cast<const char *>(argument)));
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
