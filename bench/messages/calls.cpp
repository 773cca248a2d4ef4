// Maps one message again and again through the library. Writes the result, and on standard error the calls a second.
#include <graft/graft.h>
#include <graft/tools.h>

#include <chrono>
#include <iostream>
#include <string>

int main(int count, char** words) {
  if (count != 4) {
    std::cerr << "usage: message_calls MAP MESSAGE SECONDS\n";
    return 2;
  }
  try {
    const graft::Map map = graft::Map::fromFile(words[1]);
    const std::string message = graft::readText(words[2]);
    const double seconds = std::stod(words[3]);
    std::string result = map.transform(message);
    const auto start = std::chrono::steady_clock::now();
    std::chrono::duration<double> taken{};
    long calls = 0;
    for (; taken.count() < seconds; taken = std::chrono::steady_clock::now() - start) {
      result = map.transform(message);
      ++calls;
    }
    std::cout << result;
    std::cerr << static_cast<double>(calls) / taken.count() << '\n';
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
