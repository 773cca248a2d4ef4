#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>

namespace {

// Ends the output with the line that scripts/test adds up.
class Totals : public Catch::TestEventListenerBase {
 public:
  using TestEventListenerBase::TestEventListenerBase;

  void testRunEnded(const Catch::TestRunStats& stats) override {
    stream << stats.totals.testCases.passed << " passed, " << stats.totals.testCases.failed << " failed\n";
  }
};

}  // namespace

CATCH_REGISTER_LISTENER(Totals)
