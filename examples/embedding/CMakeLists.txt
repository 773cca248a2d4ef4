cmake_minimum_required(VERSION 4.4)
project(Readings LANGUAGES CXX)

if(GRAFT_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(graft GIT_REPOSITORY ${GRAFT_GIT_URL} GIT_TAG ${GRAFT_GIT_TAG})
  FetchContent_MakeAvailable(graft)
else()
  find_package(graft REQUIRED)
endif()

add_executable(readings main.cpp)
target_link_libraries(readings PRIVATE graft::graft)
