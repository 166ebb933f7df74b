/* VF_ASSERT_LEAVES in C++. The call throws, so that destructors run on the way out. */
#ifndef VFAKE_DETAIL_CPP_MOCK_LEAVES_H
#define VFAKE_DETAIL_CPP_MOCK_LEAVES_H

#include <vfake/detail/cpp/mock_closure.h>

extern "C++" {
#ifdef __cpp_exceptions
#include <cxxabi.h>
#include <unwind.h>
#endif

namespace vf_detail_cpp {

#ifdef __cpp_exceptions
class leave_target {
  public:
    /* Returns whether the assertion has failed. */
    static bool run(const vf_detail_site &site, void (*statement)(void *), void *context) {
        static const std::terminate_handler earlier = std::set_terminate([] {
            if (innermost && innermost->abandon_exception()) longjmp(*innermost->jump, 1);
            earlier();
        });
        vf_detail_pending *pending = vf_detail_open_assertion(site.place, site.text);
        leave_target here;
        if (setjmp(*here.jump) == 0) {
            try {
                statement(context);
                here.was_swallowed = here.thrown != nullptr;
            } catch (const leaving &) {
            }
        }
        vf_detail_close_assertion(&pending);
        return vf_detail_assert_unwound(&site, here.was_swallowed);
    }

  private:
    struct leaving {
        leaving() { innermost->thrown = this; }
    };

    leave_target() { innermost = this; }
    ~leave_target() {
        innermost = outer;
        running_callables = callables_outside;
        vf_detail_end_leaving(jump);
    }

    static bool is_unwinding() {
        return innermost->thrown && std::uncaught_exceptions() > innermost->uncaught_outside;
    }

    /* A second call that must leave has met a `catch (...)` in a loop, or comes from a destructor.
     * Another exception would fare no better. */
    static void unwind() {
        if (!innermost->thrown) throw leaving();
        innermost->was_swallowed = !is_unwinding() || !innermost->abandon_exception();
    }

    /* An exception can't pass a noexcept function, such as glibc's exit, or C code that has no
     * unwind tables. It is then disposed of, as a handler would, and the call jumps as it does in
     * C. The Itanium C++ ABI puts the unwinder's header just before the thrown object. */
    bool abandon_exception() {
        if (!thrown) return false;
        if (std::uncaught_exceptions() == uncaught_outside + 1 &&
            std::current_exception() == handled_outside)
            abi::__cxa_begin_catch(reinterpret_cast<_Unwind_Exception *>(thrown) - 1);
        if (!is_handling_ours()) return false;
        abi::__cxa_end_catch();
        return true;
    }

    bool is_handling_ours() const {
        if (std::uncaught_exceptions() != uncaught_outside || !std::current_exception())
            return false;
        try {
            throw;
        } catch (const leaving &) {
            return true;
        } catch (...) {
            return false;
        }
    }

    static inline thread_local leave_target *innermost;
    static constexpr vf_detail_unwinder unwinder{unwind, is_unwinding};

    leave_target *const outer = innermost;
    jmp_buf *const jump = vf_detail_expect_unwinding(&unwinder);
    const unsigned callables_outside = running_callables;
    const int uncaught_outside = std::uncaught_exceptions();
    const std::exception_ptr handled_outside = std::current_exception();
    leaving *volatile thrown = nullptr;
    volatile bool was_swallowed = false;
};

template <class Use, class Statement, class Note>
void assert_leaves(Use here, Statement statement, Note note) {
    const auto run = [](void *it) { (*static_cast<Statement *>(it))(); };
    if (leave_target::run(here.site, run, &statement)) here.conclude(note());
}
#else
template <class Use, class Statement, class Note> void assert_leaves(Use, Statement, Note) {
    static_assert(sizeof(Use) == 0, "VF_ASSERT_LEAVES throws: compile this file with -fexceptions");
}
#endif

} // namespace vf_detail_cpp
}

#endif
