/* A stub's options in C++. Each begins with a dot, so a loop can put a constant object before it.
 * Assigning to a field of that object changes nothing, and gives a vf_detail_option. A macro is
 * then one expression, so every temporary in it lasts until the engine has read it. */
#ifndef VFAKE_DETAIL_CPP_MOCK_OPTIONS_H
#define VFAKE_DETAIL_CPP_MOCK_OPTIONS_H

#include <vfake/detail/cpp/mock_slot.h>

extern "C++" {
namespace vf_detail_cpp {

// NOLINTBEGIN(misc-unconventional-assign-operator): these assignments make values
template <vf_detail_option_name name, class T> struct plain_option {
    vf_detail_option operator=(T value) const {
        vf_detail_option made = option(name);
        __builtin_memcpy(&made.as, &value, sizeof value);
        return made;
    }
};

template <class Result> struct returns_option {
    vf_detail_option operator=(const Result &result) const {
        return results(VF_DETAIL_OPTION_RETURNS, &result, 1);
    }
    vf_detail_option vf_each(std::initializer_list<Result> each) const {
        return results(VF_DETAIL_OPTION_RETURNS_EACH, each.begin(), each.size());
    }

  private:
    static vf_detail_option results(vf_detail_option_name name, const Result *first, size_t count) {
        vf_detail_option made = option(name);
        made.as.results = {first, count};
        return made;
    }
};

template <> struct returns_option<void> {
    template <class T> vf_detail_option operator=(const T &) const {
        static_assert(sizeof(T *) == 0, "this member returns void, so it takes no .returns");
        return {};
    }
};

struct answer_closure : closure {
    template <class F>
    answer_closure(vf_detail_function answer_by, F &&callable)
        : closure(by_copy{}, static_cast<F &&>(callable)), function(held ? answer_by : nullptr) {}
    operator vf_detail_option() const {
        vf_detail_option made = option(VF_DETAIL_OPTION_DOES);
        made.as.does = {function, held};
        return made;
    }
    vf_detail_function function;
};

template <class Result, class... Parameters> struct does_option {
    template <class F> answer_closure operator=(F &&callable) const {
        Result (*function)(Parameters...) = answer<std::decay_t<F>, Result, Parameters...>;
        return {reinterpret_cast<vf_detail_function>(function), static_cast<F &&>(callable)};
    }
    vf_detail_option operator=(decltype(nullptr)) const { return option(VF_DETAIL_OPTION_NONE); }
};
// NOLINTEND(misc-unconventional-assign-operator)

template <class When, class Function> struct options;

template <class When, class Result, class... Parameters>
struct options<When, Result(Parameters...)> {
    using vf_function = Result (*)(Parameters...);

    When when;
    returns_option<std::remove_cv_t<Result>> returns;
    does_option<Result, Parameters...> does;
    plain_option<VF_DETAIL_OPTION_CONTEXT, void *> context;
    plain_option<VF_DETAIL_OPTION_TIMES, vf_detail_amount> times;
    plain_option<VF_DETAIL_OPTION_AFTER, vf_detail_amount> after;
    plain_option<VF_DETAIL_OPTION_SETS_ERRNO, int> sets_errno;
    plain_option<VF_DETAIL_OPTION_FAULT, bool> fault;
    plain_option<VF_DETAIL_OPTION_FORWARDS, bool> forwards;
    plain_option<VF_DETAIL_OPTION_LEAVES, bool> leaves;

    template <class F> auto vf_pick(F pick) const { return pick(when); }
};

/* Two files may each have a static mock of one name, so each file has its own objects. */
template <class Options> static constexpr std::remove_pointer_t<Options> options_object{};

/* An option, or the bare object that the loop leaves for an empty argument. */
struct written : vf_detail_option {
    written(const vf_detail_option &given) : vf_detail_option(given) {}
    written(const answer_closure &given) : vf_detail_option(given.operator vf_detail_option()) {}
    template <class When, class F>
    written(const options<When, F> &) : vf_detail_option(option(VF_DETAIL_OPTION_NONE)) {}
    template <class When, class = decltype(When::vf_first)>
    written(const When &) : vf_detail_option(option(VF_DETAIL_OPTION_NONE)) {}
};

inline vf_detail_options listed(vf_detail_mocked &member, const void *when,
                                std::initializer_list<written> all) {
    return {&member, when, all.begin(), all.size()};
}

} // namespace vf_detail_cpp
}

// clang-format off
#define VF_DETAIL_RETURNS_EACH(...) .returns.vf_each({__VA_ARGS__})

#define VF_DETAIL_OPTIONS_OF(member) vf_detail_cpp::options_object<decltype((member).vf_stub)>
#define VF_DETAIL_AFTER_OBJECT(object, option) object option,

/* The vf_detail_options of the arguments, each of which follows `object`. */
#define VF_DETAIL_OPTION_LIST(member, object, ...)                                                      \
    vf_detail_cpp::listed((member).vf_detail, &VF_DETAIL_OPTIONS_OF(member).when,                  \
                          {VF_DETAIL_EACH_METHOD(VF_DETAIL_AFTER_OBJECT, object, __VA_ARGS__)})
// clang-format on

#endif
