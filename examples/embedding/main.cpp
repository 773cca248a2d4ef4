#include <graft/graft.h>

#include <iostream>
#include <string>

int main(int count, char** words) {
  if (count != 3) {
    std::cerr << "usage: readings MAP FILE\n";
    return 2;
  }
  try {
    const graft::Map map = graft::Map::fromFile(words[1]);

    graft::RunOptions options;
    options.parameters["placeholder"] = "0";
    options.onReject = [](const graft::Reject& reject) { std::cerr << toString(reject.error) << '\n'; };

    std::string cleansed;
    const graft::Report report =
        map.run({graft::Input::file(words[2])}, {graft::Output::memory(cleansed).of("cleansed").as("csv")}, options);
    std::cout << cleansed << report.read << " read, " << report.rejected << " rejected\n";
  } catch (const graft::Error& error) {
    std::cerr << error.what() << '\n';
    return static_cast<int>(error.fault);
  }
}
