# The command line, and the editor that it starts.
find_package(CLI11 REQUIRED)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cpp)
add_executable(graft ${cli_sources})
target_link_libraries(graft PRIVATE graft_core CLI11::CLI11)
set_target_properties(graft PROPERTIES UNITY_BUILD ${GRAFT_UNITY} UNITY_BUILD_BATCH_SIZE 0)

if(graft_has_archives)
  set_target_properties(graft PROPERTIES GRAFT_USES_ARCHIVES ON)
else()
  set_source_files_properties(src/cli/no_network.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()

find_library(GRAFT_LIBZIP zip HINTS ${graft_packages_LIBRARY_DIRS} REQUIRED)
file(REAL_PATH ${GRAFT_LIBZIP} libzip_file)
string(REGEX MATCH "libzip\\.so\\.[0-9]+" libzip_name ${libzip_file})
set_source_files_properties(src/cli/late_libzip.cpp PROPERTIES COMPILE_DEFINITIONS GRAFT_LIBZIP="${libzip_name}")
target_link_options(graft PRIVATE LINKER:--as-needed)

file(RELATIVE_PATH libexec_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR}/graft)
set_source_files_properties(src/cli/editor_launch.cpp PROPERTIES
  COMPILE_DEFINITIONS GRAFT_LIBEXEC_FROM_BIN="${libexec_from_bin}")

if(EXISTS ${PROJECT_SOURCE_DIR}/src/editor/CMakeLists.txt)
  add_subdirectory(src/editor)
endif()
