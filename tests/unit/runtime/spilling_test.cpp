// Joins, groups and `distinct` give the same result when what they hold is packed or on disk.
#include <sys/wait.h>
#include <unistd.h>

#include <catch2/catch.hpp>
#include <set>
#include <thread>

#include "io/signals.h"
#include "runtime/held_memory.h"
#include "runtime/running.h"

namespace {

const std::string kOrders = "format csv\nrows list { row 0..* { id int64; sku string; qty int64 } }";
const std::string kCatalog = R"(
format xml
catalog {
  currency string
  items { item 0..* { @sku string; kind string; code string; price int64; part 0..* { name string } } }
})";

graft::Map catalogMap(const std::string& statements) {
  return graft::Map::fromTexts({"test.map",
                                {{"in.structure", kOrders},
                                 {"catalog.structure", kCatalog},
                                 {"test.map", "input in\noutput out as json\nlookup $c catalog\n" + statements}}});
}

// Some keys come twice, and some items are too large to be packed.
std::string makeCatalog(Dice& dice, int count) {
  std::string text = "<catalog><currency>EUR</currency><items>\n";
  for (int i = 0; i < count; ++i) {
    const bool numbered = dice.oneIn(2);
    text += "<item sku='s" + std::to_string(dice.below(count)) + "'><kind>" + (numbered ? "n" : "w") + "</kind><code>" +
            (numbered ? std::to_string(dice.below(9)) : "word") + "</code><price>" + std::to_string(i) + "</price>";
    for (int part = dice.oneIn(25) ? 400 : dice.below(3); part > 0; --part) {
      text += "<part><name>part " + std::to_string(dice.below(6)) + "</name></part>";
    }
    text += "</item>\n";
  }
  return text + "</items></catalog>";
}

std::string makeOrders(Dice& dice, int count, int skus) {
  std::string text = "id,sku,qty\n";
  for (int id = 1; id <= count; ++id) {
    text += std::to_string(id) + ",s" + std::to_string(dice.below(skus)) + ',' + std::to_string(dice.below(9)) + '\n';
  }
  return text;
}

Outcome runWithCatalogs(const graft::Map& map, const std::string& orders, const std::vector<std::string>& catalogs,
                        const graft::Settings& settings) {
  std::vector<graft::Input> inputs;
  inputs.reserve(catalogs.size());
  for (const std::string& catalog : catalogs) inputs.push_back(graft::Input::memory(catalog, "catalog.xml"));
  graft::RunOptions options{.settings = settings};
  options.lookups.emplace("c", map.loadLookup("c", inputs, settings));
  return runMap(map, {orders}, options);
}

// From nothing held as nodes to about half.
const std::vector<graft::Settings> kTightWays = {{.threads = 1, .memory = 1, .batchBytes = 1},
                                                 {.threads = 3, .memory = 20'000, .batchBytes = 200},
                                                 {.threads = 2, .memory = 2'000'000, .batchBytes = 900}};

}  // namespace

TEST_CASE("a search of a packed lookup finds what a search of its nodes does") {
  const std::string statements = GENERATE(
      "row for row join all $c/items/item as $i on $i/@sku == sku { id = id; p = $i/price; c = $i/../../currency }",
      "row for row left join first $c/items/item as $i on $i/@sku == sku and $i/price > 20 { p = $i/price }",
      "row for row join last $c/items/item as $i on $i/@sku == sku { n = Count($i/part); part for $i/part { * } }",
      "row for row join $c/items/item as $i on $i/@sku == sku { p = $i/price }",
      "row for row full join all $c/items/item as $i on $i/@sku == sku { id = id; p = $i/price }",
      "row for row full join all $c/items/item as $i on $i/@sku == sku sort by $i/price { id = id; p = $i/price }",
      R"(row for row full join all $c/items/item as $i on $i/@sku == sku
           carry $all = "" then Left($i/kind & $all, 9) { all = $all })",
      R"(row for row join all $c/items/item as $i on $i/@sku == sku join all $i/part as $p on $p/name != "part 1"
           group by $p/name { name = $p/name; total = Sum(qty * $p/../price for $group) })",
      "row for row as $o { prices = Join(price for $c/items/item where @sku == $o/sku, \"+\") }",
      "row for row as $o { i for $c/items/item where @sku == $o/sku sort by price desc { p = price } }",
      "total = Sum($i/price * qty for row join all $c/items/item as $i on $i/@sku == sku)",
      "most = Maximum($i/code for row full join all $c/items/item as $i on $i/@sku == sku)",
      "row for row full join all $c/items/item[kind == \"n\"] as $i on $i/@sku == sku { id = id; p = $i/price }",
      R"(row for row as $o { x for Range(1, 3) as $n
           join all $c/items/item[@sku == $o/sku]/part as $p on $p/name == "part " & $n sort by $n desc { p = $p/name } })",
      R"(row for row join all $c/items/item as $i on $i/kind == "n" and ToInteger($i/code) == qty { p = $i/price })",
      "row for row join all $c/items/item as $i on ToInteger($i/code) == qty { p = $i/price }",
      R"(row for row as $o { a = First($c/items/item[@sku == $o/sku]/price); b = Count($c/items/item[@sku == $o/sku])
           c = Count($c/items/item[kind == $o/sku]); d = Count($c/items/item[price == $o/qty]) })",
      "n = Count($c/items/item); row for row join all $c/items/item as $i on $i/@sku == sku { p = $i/price }",
      "row for row join all $c/items/item as $i on $i/@sku == sku { n = Count($i/../item); d = Count($c//name) }");
  CAPTURE(statements);
  const graft::Map map = catalogMap(statements);
  Dice dice(6);
  for (const int files : {1, 2}) {
    const std::string orders = makeOrders(dice, 60, 90);
    std::vector<std::string> catalogs(files);
    for (std::string& catalog : catalogs) catalog = makeCatalog(dice, 80);
    const Outcome roomy = runWithCatalogs(map, orders, catalogs, {});
    REQUIRE(roomy.output.size() + roomy.error.size() > 10);
    for (const graft::Settings& settings : kTightWays) {
      CAPTURE(files, settings.memory);
      const Outcome tight = runWithCatalogs(map, orders, catalogs, settings);
      REQUIRE(tight.error == roomy.error);
      if (roomy.error.empty()) REQUIRE(tight.output == roomy.output);
    }
  }
}

TEST_CASE("a join of an input with itself finds every match on disk, also among many rows with one key") {
  const graft::Map map = compile(kOrders, R"(output out as csv
    row for row as $o { id = id; others = Sum(id for /row where sku == $o/sku) })");
  std::string orders = "id,sku,qty\n";
  std::string wanted = "id,others\n";
  // Ids 1 to 300 share a key, and add up to 45150. The others stand alone.
  for (int id = 1; id <= 900; ++id) {
    orders += std::to_string(id) + ",k" + std::to_string(std::max(id, 300)) + ",1\n";
    wanted += std::to_string(id) + ',' + std::to_string(id <= 300 ? 45150 : id) + '\n';
  }
  for (const graft::Settings& settings : kTightWays)
    REQUIRE(runMap(map, {orders}, {.settings = settings}).output == wanted);
}

TEST_CASE("distinct and group keep the order of first appearance when their keys outgrow memory") {
  Dice dice(7);
  std::string orders = "id,sku,qty\n";
  std::string firsts = "id\n";
  std::map<std::string, int> counts;
  std::vector<std::string> inOrder;
  for (int id = 1; id <= 3000; ++id) {
    const std::string sku = std::string(dice.oneIn(2) ? 1 : 20, 's') + std::to_string(dice.below(700));
    orders += std::to_string(id) + ',' + sku + ",1\n";
    if (counts[sku]++ > 0) continue;
    firsts += std::to_string(id) + '\n';
    inOrder.push_back(sku);
  }
  std::string groups = "sku,n\n";
  std::string sizes = "n\n";
  std::set<int> seenSizes;
  for (const std::string& sku : inOrder) {
    groups += sku + ',' + std::to_string(counts[sku]) + '\n';
    if (seenSizes.insert(counts[sku]).second) sizes += std::to_string(counts[sku]) + '\n';
  }
  const std::map<std::string, std::string> wanted = {
      {"row for row distinct by sku { id = id }", firsts},
      {"row for row group by sku { sku = sku; n = Count($group) }", groups},
      {"row for row group by sku distinct by Count($group) { n = Count($group) }", sizes}};
  for (const auto& [statements, output] : wanted) {
    const graft::Map map = compile(kOrders, "output out as csv\n" + statements);
    for (const std::size_t memory : {1, 5'000, 60'000}) {
      CAPTURE(statements, memory);
      const graft::Settings settings{.threads = 2, .memory = memory, .batchBytes = 500};
      REQUIRE(runMap(map, {orders}, {.settings = settings}).output == output);
    }
  }
}

TEST_CASE("a batch that a join makes very large comes out whole and in order") {
  const std::string clause = GENERATE("", "sort by id");
  const bool rejects = GENERATE(false, true);
  const graft::Map map = compile(kOrders, "output out as csv\nrow for row join all /row as $r on $r/sku == sku " +
                                              clause + " { id = id; other = PadLeft($r/id, 40, \"0\") }");
  std::string orders = "id,sku,qty\n";
  std::string wanted = "id,other\n";
  constexpr int kCount = 500;
  for (int id = 1; id <= kCount; ++id) {
    orders += std::to_string(id) + ",k,1\n";
    for (int other = 1; other <= kCount; ++other) {
      const std::string digits = std::to_string(other);
      wanted += std::to_string(id) + ',' + std::string(40 - digits.size(), '0') + digits + '\n';
    }
  }
  const bool same = runMap(map, {orders}, {.settings = {.threads = 2, .batchBytes = 2000}}, rejects).output == wanted;
  REQUIRE(same);
}

TEST_CASE("the thread that trims held memory takes no signal that a commit holds off") {
  const pid_t child = ::fork();
  if (child == 0) {
    graft::core::HeldMemory memory(1);
    static_cast<void>(memory.allocate(1 << 20));
    const graft::core::HeldSignals held;
    ::kill(::getpid(), SIGTERM);
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    ::_exit(0);
  }
  int status = 0;
  ::waitpid(child, &status, 0);
  REQUIRE_FALSE(WIFSIGNALED(status));
}
