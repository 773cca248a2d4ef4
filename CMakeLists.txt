cmake_minimum_required(VERSION 4.4)
project(Graft VERSION 0.1.0 DESCRIPTION "Maps data between XML, CSV, JSON and Excel" LANGUAGES CXX)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Graft needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is GCC ${CMAKE_CXX_COMPILER_VERSION}.")
endif()

option(GRAFT_PROGRAMS "Build the command line and the editor" ${PROJECT_IS_TOP_LEVEL})
option(GRAFT_PYTHON "Build the Python package, if pybind11 is there" ${PROJECT_IS_TOP_LEVEL})
option(GRAFT_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(GRAFT_INSTALL "Add the rules for installing and packaging" ${PROJECT_IS_TOP_LEVEL})
option(GRAFT_UNITY "Compile each folder as one unit, which is quicker from clean" ON)
option(GRAFT_FUZZERS "Build the libFuzzer targets; needs Clang" OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
elseif(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  add_compile_options(-O2)  # a host project that has chosen nothing should not get a slow engine
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)  # there are none, and a source that is scanned stays out of a unity build
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)  # in a unity build every source looks like a header

include(GNUInstallDirs)
include(cmake/Libraries.cmake)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER core_sources EXCLUDE REGEX "/src/(cli|editor)/[^/]*$")
add_library(graft_core STATIC ${core_sources})
target_include_directories(graft_core PUBLIC src include)
target_link_libraries(graft_core PUBLIC graft_libraries)
set_target_properties(graft_core PROPERTIES UNITY_BUILD ${GRAFT_UNITY} UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS core_sources)
  file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR}/src ${source})
  cmake_path(GET path PARENT_PATH folder)
  string(REPLACE "/" "_" folder ${folder})
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
endforeach()
# ISA-L's headers define macros with common names.
set_source_files_properties(src/io/gzip.cpp src/formats/xlsx/zip_writer.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(src/api/version.cpp PROPERTIES COMPILE_DEFINITIONS GRAFT_VERSION="${PROJECT_VERSION}")

# What other projects link: the same objects, of which only the public headers' names can be seen.
add_library(graft_library SHARED $<TARGET_OBJECTS:graft_core>)
add_library(graft::graft ALIAS graft_library)
set_target_properties(graft_library PROPERTIES OUTPUT_NAME graft EXPORT_NAME graft LINKER_LANGUAGE CXX
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_include_directories(graft_library INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(graft_library INTERFACE cxx_std_20)  # the public headers ask no more of a host
target_link_libraries(graft_library PRIVATE graft_libraries)
add_dependencies(graft_library graft_core)

if(GRAFT_PROGRAMS)
  include(cmake/Programs.cmake)
endif()

if(GRAFT_PYTHON)
  add_subdirectory(python)
endif()

if(GRAFT_INSTALL)
  include(cmake/Install.cmake)
endif()

if(GRAFT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
