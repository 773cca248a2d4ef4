#include <catch2/catch.hpp>
#include <random>

#include "graft/authoring.h"

using namespace graft::authoring;
using Catch::Contains;

namespace {

constexpr const char* kHeading = "input in\noutput out\nlookup $codes in\n";
constexpr const char* kInput = R"(format xml
in {
  batch string
  order 0..* { @id string; placed date; `ship to` { city string }; tag 0..* string; line 0..* { sku string; qty int32 } }
})";
constexpr const char* kOutput = R"(format xml
out {
  batch 0..1 string
  order 0..* {
    id 0..1 string
    total 0..1 decimal { @unit 0..1 string }
    shipTo 0..1 { city 0..1 string }
    tag 0..* string
    line 0..* { sku string; qty 0..1 int32 }
  }
})";

// Every definition is a draft, so the folder is only a place for them to be.
Subject subjectOf(const std::string& path, const std::string& text) {
  static const Folder folder(GRAFT_SOURCE_DIR "/tests/unit/authoring");
  Subject subject{folder, path, {{"in.structure", kInput}, {"out.structure", kOutput}}};
  subject.drafts[path] = text;
  return subject;
}

Subject mapOf(const std::string& statements) { return subjectOf("a.map", kHeading + statements); }

std::string edited(const std::string& statements, const Edit& edit) {
  const Outcome outcome = applyEdit(mapOf(statements), edit);
  return outcome.question.empty() ? outcome.text.substr(std::string(kHeading).size()) : outcome.question;
}

Edit drop(const std::string& source, const std::string& target, const std::string& answer = {}) {
  return {.action = Action::Connect, .spot = {target}, .source = source, .answer = answer};
}

Edit writing(const std::string& target, Field field, const std::string& text) {
  return {.spot = {target, 0, field}, .text = text};
}

std::string restructured(const std::string& text, Action action, const std::string& element,
                         const std::string& typed = {}) {
  return applyEdit(subjectOf("s.structure", text), {.action = action, .spot = {element}, .text = typed}).text;
}

}  // namespace

TEST_CASE("a dropped leaf makes the loops above it") {
  CHECK(edited("", drop("/order/line/sku", "/order/line/sku")) ==
        "\norder for order {\n  line for line {\n    sku = sku\n  }\n}\n");
  CHECK(edited("order for order { id = @id }\n", drop("/order/`ship to`/city", "/order/shipTo/city")) ==
        "order for order { id = @id; shipTo/city = `ship to`/city }\n");
  CHECK(edited("order for order {}\n", drop("/order/tag", "/order/tag")) == "order for order {\n  tag = tag\n}\n");
  CHECK(edited("order for order { line for line {} }", drop("/batch", "/order/line/sku")) ==
        "order for order { line for line {\n  sku = /batch\n} }");
}

TEST_CASE("a block that gets a loop keeps the meaning of its paths") {
  CHECK(edited("order {\n  tag = batch\n}\n", drop("/order/@id", "/order/id")) ==
        "order for order {\n  tag = /batch\n  id = @id\n}\n");
  CHECK(edited("order for order where @id > 1 {\n  id = tag[1]\n  *\n}\n",
               drop("/order/line/qty", "/order/total", "each")) ==
        "order for order/line where ../@id > 1 {\n  id = ../tag[1]\n  total = qty\n  * from ..\n}\n");
}

TEST_CASE("a dropped parent maps its children by name") {
  CHECK(edited("", drop("", "")) == "\n*\n");
  CHECK(edited("", drop("/order", "/order")) == "\norder for order {\n  *\n}\n");
  CHECK(edited("order for order {\n}\n", drop("/order/`ship to`", "/order/shipTo")) ==
        "order for order {\n  shipTo {\n    * from `ship to`\n  }\n}\n");
}

TEST_CASE("several values for one element ask for an aggregate") {
  const std::string map = "order for order {\n}\n";
  CHECK(edited(map, drop("/order/line/qty", "/order/total")) == "`line` repeats, and `total` takes one value");
  CHECK(edited(map, drop("/order/line/qty", "/order/total", "Sum")) ==
        "order for order {\n  total = Sum(line/qty)\n}\n");
  CHECK(edited("", drop("/order/line", "/order/total", "Count")) == "\norder for order {\n  total = Count(line)\n}\n");
}

TEST_CASE("a drop that cannot work says why") {
  CHECK_THROWS_WITH(edited("", drop("/batch", "/order/shipTo")), Contains("cannot take a value"));
  CHECK_THROWS_WITH(edited("", drop("/order/`ship to`", "/order/id")), Contains("has no value"));
  CHECK_THROWS_WITH(edited("", drop("/order/line", "/order/shipTo")), Contains("repeats"));
  CHECK_THROWS_WITH(edited("", drop("/order/`ship to`", "/order")), Contains("no child"));
  CHECK_THROWS_WITH(edited("", drop("/order/placed", "/order/total")), Contains("date"));
}

TEST_CASE("an element that a star fills is spelled out when it is changed") {
  CHECK(edited("# all\n*\n", writing("/order/line/qty", Field::Value, "qty * 2")) ==
        "order for order {\n  line for line {\n    qty = qty * 2\n    *\n  }\n  *\n}\n# all\n*\n");
  CHECK(edited("order/line for order/line {\n  *\n}\n", {.action = Action::Disconnect, .spot = {"/order/line/qty"}}) ==
        "order/line for order/line {\n  sku = sku\n}\n");
}

TEST_CASE("a copied element with attributes has a value to edit") {
  Subject copy = subjectOf("copy.map", "input out\noutput out\norder for order { * }");
  CHECK(trace(copy, {}, {"/order/total"}, 0).text == "total");
  CHECK_THAT(applyEdit(copy, {.action = Action::PlaceFunction, .spot = {"/order/total"}, .text = "Abs"}).text,
             Contains("{ total = Abs(total); * }"));
  CHECK_THAT(applyEdit(copy, writing("/order/total/@unit", Field::Value, "1")).text,
             Contains("total {\n  @unit = 1\n  * from total\n}"));
}

TEST_CASE("a filter is a where or a when") {
  const std::string loop = "order for order as $o sort by @id {}";
  const std::string filtered = "order for order as $o where @id > 1 sort by @id {}";
  CHECK(edited(loop, writing("/order", Field::Filter, "@id > 1 # why")) == filtered);
  CHECK(edited(filtered, writing("/order", Field::Filter, "")) == loop);
  CHECK(edited("batch = batch", writing("/batch", Field::Filter, "batch > 1")) == "batch when batch > 1 { . = batch }");
  CHECK_THROWS(edited(loop, writing("/order", Field::Filter, "(@id")));
  CHECK_THROWS(edited(loop, writing("/order", Field::Loop, "order where")));
}

TEST_CASE("the function tree keeps each operand whole") {
  const auto at = [](Action action, std::vector<std::size_t> node, const std::string& text) {
    return Edit{.action = action, .spot = {"/batch"}, .node = std::move(node), .text = text};
  };
  CHECK(edited("batch = batch * 2", at(Action::Write, {1}, "1 + 2")) == "batch = batch * (1 + 2)");
  CHECK(edited("batch = -batch", at(Action::PlaceFunction, {0}, "Abs")) == "batch = -Abs(batch)");
  CHECK(edited("batch = batch", at(Action::PlaceFunction, {}, "IfThenElse")) ==
        "batch = IfThenElse(null, batch, null)");
  CHECK(edited("batch = PadLeft(batch, 5)", at(Action::Write, {2}, "'0'")) == "batch = PadLeft(batch, 5, '0')");
  CHECK(edited("batch = PadLeft(batch, 5, '0')", at(Action::Prune, {2}, "")) == "batch = PadLeft(batch, 5)");
  CHECK(edited("batch = 2 * Abs(batch + 1)", at(Action::Prune, {1}, "")) == "batch = 2 * (batch + 1)");
}

TEST_CASE("a second key joins the first") {
  Edit edit{.action = Action::Join, .source = "/order/@id", .text = "$codes/order/@id", .answer = "join 0"};
  const std::string once = edited("order for order where true {}", edit);
  CHECK(once == "order for order join $codes/order as $c on $c/@id == @id where true {}");
  edit.source = "$codes/order/placed";
  edit.text = "/order/placed";
  CHECK_THAT(edited(once, edit), Contains("on $c/@id == @id and $c/placed == placed where"));
}

TEST_CASE("links pass through variables and blocks, and outlive their elements") {
  const Description description =
      describe(mapOf("block Id($x) { id = $x }\norder for order {\n let $n = Sum(line/qty)\n total = $n\n Id(@id)\n "
                     "gone = lost\n line {}\n}"));
  std::vector<std::string> links;
  links.reserve(description.links.size());
  for (const Link& link : description.links) links.push_back(link.source + (link.broken ? " x " : " > ") + link.target);
  CHECK(links == std::vector<std::string>{"/order > /order", "/order/line/qty > /order/total", "/order/@id > /order/id",
                                          "/order/lost x /order/gone"});
  CHECK(description.unmapped == std::vector<std::string>{"/order/line/sku"});
}

TEST_CASE("a drop mends what a changed structure broke, and keeps the rest") {
  CHECK(edited("batch = Trim(old) & old", drop("/batch", "/batch")) == "batch = Trim(batch) & batch");
  CHECK(edited("order for old where @id > 1 { * }", drop("/order", "/order")) == "order for order where @id > 1 { * }");
  CHECK(edited("old/id = 1\nold { total = 2 }", {.action = Action::Retarget, .spot = {"/order"}, .source = "/old"}) ==
        "order/id = 1\norder { total = 2 }");
}

TEST_CASE("the same map is described anew when a structure has changed") {
  Subject map = mapOf("batch = batch");
  CHECK_FALSE(describe(map).links.front().broken);
  map.drafts["in.structure"] = "in { lot string }";
  CHECK(describe(map).links.front().broken);
}

TEST_CASE("completion knows where the expression stands") {
  const auto offered = [](const std::optional<Spot>& spot, const std::string& before) {
    std::string names;
    for (const Candidate& each : complete(mapOf("order for order {\n  \n}"), spot, before).candidates)
      names += each.text + ' ';
    return names;
  };
  CHECK(offered(Spot{"/order/id"}, "Sum(line/q") == "sku qty ");
  CHECK(offered(Spot{"/order/id"}, "/") == "batch order ");
  CHECK_THAT(offered(Spot{"/order/id"}, "U"), Contains("`ship to`") && Contains("$codes") && Contains("UpperCase"));
  CHECK(offered(Spot{"/order/id"}, "\"line/").empty());
  CHECK(offered(std::nullopt, kHeading + std::string("order for order {\n  ")) == "id total shipTo tag line ");
}

TEST_CASE("structures change in place") {
  const std::string text = "a {\n  b  0..1  string  # kept\n}\n";
  CHECK(restructured(text, Action::SetType, "/b", "decimal(scale = 2)") ==
        "a {\n  b  0..1  decimal(scale = 2)  # kept\n}\n");
  CHECK(restructured(text, Action::SetOccurrences, "/b", "1..1") == "a {\n  b  string  # kept\n}\n");
  CHECK(restructured(text, Action::Rename, "/b", "my b") == "a {\n  `my b`  0..1  string  # kept\n}\n");
  CHECK(restructured(text, Action::Copy, "/b") == "a {\n  b  0..1  string  # kept\n  b2  0..1  string\n}\n");
  CHECK(restructured(text, Action::Remove, "/b") == "a {\n  # kept\n}\n");
  CHECK(restructured("a { b string }", Action::Inherit, "/b", "in") == "a { b inherits in }");
  CHECK(restructured("a {\n  b string\n}", Action::Add, "/b", "c") == "a {\n  b {\n    c string\n  }\n}");
  CHECK_THROWS_WITH(restructured(text, Action::SetType, "/b", "strng"), Contains("string"));
}

TEST_CASE("an inherited element is overridden, not changed in its base") {
  CHECK(restructured("a inherits in\n", Action::SetType, "/order/line/qty", "double") ==
        "a inherits in {\n  order/line/qty double\n}\n");
  CHECK(restructured("a inherits in { order/tag int32 }", Action::SetOccurrences, "/order/tag", "1..1") ==
        "a inherits in { order/tag 1..1 int32 }");
  CHECK_THROWS_WITH(restructured("a inherits in", Action::Rename, "/batch", "x"), Contains("inherited from `in`"));
}

TEST_CASE("any run of drops leaves a map with no mistakes, the dropped link and its comments") {
  const std::vector<std::string> sources = {"",
                                            "/batch",
                                            "/order",
                                            "/order/@id",
                                            "/order/tag",
                                            "/order/`ship to`",
                                            "/order/`ship to`/city",
                                            "/order/line",
                                            "/order/line/qty",
                                            "$codes/order/@id"};
  const std::vector<std::string> targets = {"",
                                            "/batch",
                                            "/order",
                                            "/order/id",
                                            "/order/total",
                                            "/order/total/@unit",
                                            "/order/shipTo",
                                            "/order/shipTo/city",
                                            "/order/tag",
                                            "/order/line",
                                            "/order/line/sku"};
  std::mt19937 random(6);
  std::size_t made = 0;
  for (int round = 0; round < 60; ++round) {
    std::string text = kHeading + std::string("# first\n");
    for (int step = 0; step < 8; ++step) {
      Edit edit = drop(sources[random() % sources.size()], targets[random() % targets.size()]);
      INFO(text << edit.source << " onto " << edit.spot.element);
      try {
        Outcome outcome = applyEdit(subjectOf("a.map", text), edit);
        if (!outcome.answers.empty()) edit.answer = outcome.answers[random() % outcome.answers.size()].id;
        text = applyEdit(subjectOf("a.map", text), edit).text;
      } catch (const graft::Error&) {
        continue;
      }
      ++made;
      INFO(text);
      const Description description = describe(subjectOf("a.map", text));
      for (const Problem& problem : description.problems) REQUIRE(problem.diagnostic.warning);
      const auto isDropped = [&](const Link& link) {
        return link.source.starts_with(edit.source) && link.target.starts_with(edit.spot.element);
      };
      REQUIRE(std::ranges::any_of(description.links, isDropped));
      REQUIRE_THAT(text, Contains("# first\n"));
    }
  }
  CHECK(made > 150);
}
