#include "io/output_files.h"

#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <catch2/catch.hpp>
#include <csignal>
#include <fstream>
#include <thread>

#include "io/descriptors.h"
#include "io/folder.h"
#include "io/spare_copies.h"

namespace graft::core {
namespace {

using Catch::Contains;
namespace fs = std::filesystem;

std::unique_ptr<Sink> headerIfNew(Input* existing, Sink& file) {
  if (existing == nullptr) file.write("header\n");
  return nullptr;
}

void append(const std::string& path, std::string_view rows, SpareCopies* spares = nullptr) {
  OutputFiles files;
  files.append(path, headerIfNew).write(rows);
  files.commit(spares);
}

// The wait status of a process that does this.
int inChild(const std::function<void()>& steps) {
  const pid_t child = ::fork();
  if (child == 0) {
    try {
      steps();
    } catch (const Error&) {
      ::_exit(3);
    }
    ::_exit(0);
  }
  int status = 0;
  ::waitpid(child, &status, 0);
  return status;
}

TEST_CASE("Outputs and their folders appear only at commit") {
  const Folder folder;
  folder.write("old", "old");
  OutputFiles files;
  files.create(folder / "old").write("new");
  files.create(folder / "a/b/../c/x.gz").write("packed");
  files.append(folder / "d/log", headerIfNew).write("row\n");
  files.createInSeries(folder / "e/1").write("one");
  CHECK(folder.names() == "old");
  CHECK(folder.read("old") == "old");
  files.commit();
  CHECK(folder.names() == "a a/c a/c/x.gz d d/log e e/1 old");
  CHECK(folder.read("old") + folder.read("d/log") + folder.read("e/1") == "newheader\nrow\none");
  CHECK(folder.read("a/c/x.gz").starts_with("\x1F\x8B"));
  CHECK(readAll(*fileInput(folder / "a/c/x.gz")->open()) == "packed");
}

TEST_CASE("If one file cannot take its place, the others are taken back") {
  const Folder folder;
  const std::string log(100'000, 'x');
  folder.write("old", "old");
  folder.write("log", log);
  OutputFiles files;
  files.append(folder / "log", headerIfNew).write("row");
  for (const char* name : {"old", "new/file", "last"}) files.create(folder / name).write("new");
  fs::create_directory(folder / "last");
  CHECK_THROWS_WITH(files.commit(), Contains("last: error: cannot write"));
  CHECK(folder.names() == "last log old");
  CHECK(folder.read("old") == "old");
  CHECK(folder.read("log") == log);
}

TEST_CASE("A replaced file keeps its permissions, and links are followed") {
  const Folder folder;
  folder.write("secret", "old");
  fs::permissions(folder / "secret", fs::perms(0640));
  fs::create_symlink("secret", folder / "link");
  fs::create_symlink("missing", folder / "dangling");
  const bool series = GENERATE(false, true);
  OutputFiles files;
  for (const char* name : {"link", "dangling"}) {
    (series ? files.createInSeries(folder / name) : files.create(folder / name)).write(name);
  }
  CHECK_THROWS_WITH(files.create(folder / "./secret"), Contains("two outputs"));
  CHECK_THROWS_WITH(files.createInSeries(folder / "missing"), Contains("two records"));
  files.commit();
  CHECK(fs::is_symlink(folder / "link"));
  CHECK(folder.read("secret") + folder.read("missing") == "linkdangling");
  CHECK(fs::status(folder / "secret").permissions() == fs::perms(0640));
}

TEST_CASE("A path that cannot be written is refused at once") {
  const Folder folder;
  folder.write("file", "");
  fs::create_symlink("loop", folder / "loop");
  for (const std::string name : {"file/x", "file/x/y", "loop", "new/", "."}) {
    CHECK_THROWS_WITH(OutputFiles().create(folder / name), Contains("cannot write"));
  }
}

TEST_CASE("A series needs no descriptor for each file") {
  const Folder folder;
  CHECK(inChild([&] {
          const rlimit few{32, 32};
          ::setrlimit(RLIMIT_NOFILE, &few);
          OutputFiles files;
          for (int i = 0; i < 200; ++i) {
            files.createInSeries(folder / std::to_string(i % 20) + '/' + std::to_string(i)).write(std::to_string(i));
          }
          files.commit();
        }) == 0);
  for (int i = 0; i < 200; ++i)
    REQUIRE(folder.read(std::to_string(i % 20) + '/' + std::to_string(i)) == std::to_string(i));
}

TEST_CASE("A signal during a commit waits for its end") {
  const Folder folder;
  const int status = inChild([&] {
    static_cast<void>(std::signal(SIGTERM, SIG_DFL));
    OutputFiles files;
    files.createInSeries(folder / "first");
    files.append(folder / "log", [](Input*, Sink&) {
      ::kill(::getpid(), SIGTERM);
      return nullptr;
    });
    files.create(folder / "whole");
    files.commit();
  });
  CHECK(WTERMSIG(status) == SIGTERM);
  CHECK(folder.names() == "first log whole");
}

TEST_CASE("Appends at the same time lose nothing and write one header") {
  const Folder folder;
  const std::string name = GENERATE("new/log", "log.gz");
  // The file grows past the size from which a spare copy is kept.
  const std::string row = std::string(4999, 'x') + '\n';
  {
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        SpareCopies spares;
        for (int i = 0; i < 8; ++i) append(folder / name, row, &spares);
      });
    }
  }
  std::string expected = "header\n";
  for (int i = 0; i < 32; ++i) expected += row;
  CHECK(readAll(*fileInput(folder / name)->open()) == expected);
}

TEST_CASE("A spare copy is used only while nothing else has touched it or its file") {
  const Folder folder;
  std::string log(100'000, 'x');
  folder.write("log", log);
  std::string names = "log";
  {
    SpareCopies spares;
    append(folder / "log", "a", &spares);
    log += "a";
    SECTION("another run appends") {
      append(folder / "log", "other");
      log += "other";
    }
    SECTION("the file is rewritten") {
      log = std::string(100'002, 'y');
      folder.write("log", log);
    }
    SECTION("somebody keeps a link to it") {
      fs::create_hard_link(folder / "log", folder / "backup");
      names = "backup log";
    }
    SECTION("its permissions change") { fs::permissions(folder / "log", fs::perms(0600)); }
    const fs::perms permissions = fs::status(folder / "log").permissions();
    for (const char* row : {"b", "c", "d"}) {
      append(folder / "log", row, &spares);
      CHECK(fs::status(folder / "log").permissions() == permissions);
    }
  }
  CHECK(folder.read("log") == log + "bcd");
  CHECK(folder.names() == names);
  if (names != "log") CHECK(folder.read("backup") == log);
}

TEST_CASE("Hidden files are removed once their owner has died, and not before") {
  const Folder folder;
  folder.write(".graft-notes", "the user's");
  HiddenNames living;
  const std::string kept = living.next(folder / ".", "");
  std::ofstream(kept) << "kept";
  const std::string before = folder.names();
  inChild([&] {
    HiddenNames dying;
    std::ofstream(dying.next(folder / ".", "")) << "left";
    ::kill(::getpid(), SIGKILL);
  });
  CHECK(folder.names() != before);
  append(folder / "log", "row");
  CHECK(folder.names() == before + " log");
}

TEST_CASE("A closed pipe has an error of its own") {
  int ends[2];
  REQUIRE(::pipe(ends) == 0);
  const Descriptor writing(ends[1]);
  ::close(ends[0]);
  const auto before = std::signal(SIGPIPE, SIG_IGN);
  OutputFiles files;
  CHECK_THROWS_AS(files.create("/dev/fd/" + std::to_string(ends[1])).write("x"), ClosedPipe);
  static_cast<void>(std::signal(SIGPIPE, before));
}

}  // namespace
}  // namespace graft::core
