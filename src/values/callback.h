// A reference to a callable, for parameters. It owns nothing and allocates nothing.
#pragma once

#include <type_traits>
#include <utility>

namespace graft::core {

template <class Signature>
class Callback;

template <class Result, class... Arguments>
class Callback<Result(Arguments...)> {
 public:
  template <class Callable, class = std::enable_if_t<!std::is_same_v<Callable, Callback>>>
  Callback(const Callable& callable)
      // NOLINTNEXTLINE(performance-unnecessary-value-param): the signature is the caller's
      : callable_(&callable), call_([](const void* target, Arguments... arguments) -> Result {
          return (*static_cast<const Callable*>(target))(std::forward<Arguments>(arguments)...);
        }) {}

  Result operator()(Arguments... arguments) const { return call_(callable_, std::forward<Arguments>(arguments)...); }

 private:
  const void* callable_;
  Result (*call_)(const void*, Arguments...);
};

}  // namespace graft::core
