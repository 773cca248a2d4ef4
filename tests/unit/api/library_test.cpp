#include <catch2/catch.hpp>
#include <sstream>
#include <stdexcept>
#include <thread>

#include "graft/tools.h"

namespace {

using graft::Fault;
using graft::Input;
using graft::Map;
using graft::Output;
using graft::ValueType;

Map compile(const std::string& statements, const std::vector<graft::HostFunction>& functions = {}) {
  return Map::fromTexts(
      {"maps/m.map",
       {{"maps/m.map", "input stock\noutput rows as csv\n" + statements},
        {"./structures/stock.structure", "format csv\nrows list { row 0..* { sku string; qty string } }"}}},
      functions);
}

constexpr const char* kDoubling = "row for row { sku = sku; qty = qty * 2 }";

std::string stock(int rows, int factor = 1) {
  std::string text = "sku,qty\n";
  for (int i = 0; i < rows; ++i) text += "S" + std::to_string(i) + "," + std::to_string(i * factor) + "\n";
  return text;
}

graft::Error failureOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const graft::Error& error) {
    return error;
  }
  throw std::logic_error("it did not fail");
}

}  // namespace

TEST_CASE("one map and one lookup serve many threads, each with its own parameters and formats") {
  const Map map = compile(R"(lookup $prices stock
                             param $extra int32
                             row for row join $prices/row as $p on sku == $p/sku { cost = qty * $p/qty + $extra })");
  const graft::Lookup prices = map.loadLookup("prices", {Input::memory("sku,qty\nA,10\nB,100\n")});
  std::atomic<int> right = 0;
  std::vector<std::thread> threads;
  threads.reserve(6);
  for (int thread = 0; thread < 6; ++thread) {
    threads.emplace_back([&, thread] {
      const graft::RunOptions options{.parameters = {{"extra", std::to_string(thread)}},
                                      .lookups = {{"prices", prices}}};
      for (int i = 1; i <= 100; ++i) {
        const std::string message = "sku,qty\nB," + std::to_string(i) + "\n";
        std::string result;
        map.run({Input::memory(message)}, {Output::memory(result).as(i % 2 == 0 ? "csv" : "tsv")}, options);
        if (result == "cost\n" + std::to_string(i * 100 + thread) + "\n") ++right;
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(right == 600);

  const Map other = compile("lookup $prices stock\nrow for $prices/row { sku = sku }");
  CHECK(failureOf([&] { other.transform(stock(1), {.lookups = {{"prices", prices}}}); }).fault == Fault::Definition);
  CHECK(failureOf([&] { other.transform(stock(1)); }).fault == Fault::Definition);
}

TEST_CASE("streams, readers and writers carry the same bytes as memory") {
  const Map map = compile(kDoubling);
  const std::string text = stock(3000);
  std::istringstream in(text);
  std::ostringstream out;
  std::string pieces;
  const graft::Report report = map.run(
      {Input::stream(in)}, {Output::stream(out), Output::writer([&](std::string_view bytes) { pieces += bytes; })},
      {.settings = {.threads = 2, .batchBytes = 500}});
  CHECK(report.read == 3000);
  CHECK(report.written.at(0).second == 3000);
  CHECK(out.str() == stock(3000, 2));
  CHECK(pieces == stock(3000, 2));

  std::size_t position = 0;
  const auto oneByte = [&](char* into, std::size_t) {
    return position < text.size() ? text.copy(into, 1, position++) : 0;
  };
  map.run({Input::reader(oneByte)}, {Output::memory(pieces)});
  CHECK(pieces == stock(3000, 2));

  std::istringstream broken;
  broken.setstate(std::ios::failbit);
  CHECK(failureOf([&] { map.run({Input::stream(broken)}, {Output::memory(pieces)}); }).fault == Fault::File);
  out.setstate(std::ios::badbit);
  CHECK(failureOf([&] { map.run({Input::memory(text)}, {Output::stream(out)}); }).fault == Fault::File);
}

TEST_CASE("an error is data, and leaves the output string as it was") {
  const Map map = compile(kDoubling);
  const Input input = Input::memory("sku,qty\nA,1\nB,two\n", "message 7");
  std::string result = "old";
  const graft::Error error = failureOf([&] { map.run({input}, {Output::memory(result)}); });
  CHECK(error.fault == Fault::Data);
  CHECK(error.diagnostics.front().place.file == "message 7");
  CHECK(error.diagnostics.front().place.line == 3);
  CHECK(error.diagnostics.front().value == "two");
  CHECK(result == "old");

  std::vector<std::string> records;
  const auto keep = [&](const graft::Reject& reject) { records.push_back(reject.record); };
  CHECK(map.run({input}, {Output::memory(result)}, {.onReject = keep}).rejected == 1);
  CHECK(result == "sku,qty\nA,2\n");
  REQUIRE(records.size() == 1);
  CHECK(records.front().starts_with("B,two"));

  CHECK(failureOf([] { compile("row for row { a = skew\nb = Nope(1) }"); }).diagnostics.size() == 2);
}

TEST_CASE("a run reports progress, can be cancelled, and passes on a callback's exception") {
  const Map map = compile(kDoubling);
  const std::string text = stock(5000);
  std::atomic<bool> cancel = false;
  graft::RunOptions options{.settings = {.batchBytes = 1000, .cancel = &cancel}};
  graft::Progress last;
  options.onProgress = [&](const graft::Progress& progress) { last = progress; };
  map.transform(text, options);
  CHECK(last.records == 5000);
  CHECK(last.bytes == text.size());
  CHECK(last.totalBytes == text.size());

  options.onProgress = [&](const graft::Progress&) { cancel = true; };
  CHECK(failureOf([&] { map.transform(text, options); }).fault == Fault::Cancelled);

  cancel = false;
  options.onProgress = [](const graft::Progress&) { throw std::range_error("enough"); };
  CHECK_THROWS_AS(map.transform(text, options), std::range_error);
  options.onProgress = nullptr;
  CHECK(map.transform(text, options) == stock(5000, 2));
}

TEST_CASE("host functions get converted arguments, and their exceptions reject the record") {
  const auto price = [](const std::vector<graft::Scalar>& arguments) -> graft::Scalar {
    if (std::get<std::string>(arguments[0]) == "X") throw std::out_of_range("no such article");
    const auto* count = std::get_if<std::int64_t>(&arguments[1]);
    return count == nullptr ? graft::Scalar() : std::to_string(*count) + ".50";
  };
  const graft::HostFunction function{"Price", {ValueType::String, ValueType::Int64}, ValueType::Decimal, price};
  const Map map = compile("row for row { sku = sku; cost = Price(sku, qty) * 2 }", {function});
  std::vector<graft::Diagnostic> errors;
  const auto keep = [&](const graft::Reject& reject) { errors.push_back(reject.error); };
  CHECK(map.transform("sku,qty\nA,03\nX,1\nB,\nC,1.5\n", {.onReject = keep}) == "sku,cost\nA,7.00\nB,\n");
  REQUIRE(errors.size() == 2);
  CHECK(errors[0].message == "Price failed: no such article");
  CHECK(errors[0].place.line == 3);
  CHECK(errors[1].value == "1.5");

  CHECK(graft::evaluate(R"(Price("A", 4))", {function}) == std::vector<std::string>{"4.50"});
  CHECK(failureOf([&] { compile("row for row { a = Price(sku) }", {function}); }).fault == Fault::Definition);
  CHECK(failureOf([&] { compile(kDoubling, {{"Concat", {}, ValueType::String, price}}); }).fault == Fault::Definition);
}

TEST_CASE("a map describes itself, and travels as texts") {
  const Map map = Map::fromTexts(Map::fromFile(GRAFT_SOURCE_DIR "/maps/readings.map").definitions());
  CHECK(map.definitions().texts.size() == 3);
  CHECK(map.branches() == std::vector<std::string>{"valid", "invalid", "cleansed"});
  CHECK(map.outputFormat() == "xml");
  REQUIRE(map.parameters().size() == 1);
  CHECK_FALSE(map.parameters().front().required);
  const graft::Field reading = map.shape("invalid").children.at(0);
  CHECK(reading.repeats);
  std::vector<ValueType> types;
  types.reserve(reading.children.size());
  for (const graft::Field& field : reading.children) types.push_back(field.type);
  CHECK(types == std::vector{ValueType::DateTime, ValueType::Double, ValueType::String, ValueType::Int32});

  const Map tree = Map::fromTexts(
      {"m.map",
       {{"m.map", "input t\noutput t\n*"}, {"t.structure", "type P { part 0..* inherits P }\ntop inherits P"}}});
  CHECK(tree.shape().children.at(0).type == ValueType::Any);
}

TEST_CASE("the parts of an input together give the whole result") {
  const Map map = compile(kDoubling);
  const std::string text = stock(2000);
  CHECK(map.needsWholeInput().empty());
  CHECK_FALSE(compile("row for row sort by sku { sku = sku }").needsWholeInput().empty());
  const std::vector<graft::Part> parts = map.split(Input::memory(text), 3000);
  CHECK(parts.size() > 3);
  std::string joined = "sku,qty\n";
  for (const graft::Part& part : parts) {
    const std::string result = map.transform(text, {.part = part});
    joined += result.substr(result.find('\n') + 1);
  }
  CHECK(joined == stock(2000, 2));
}
