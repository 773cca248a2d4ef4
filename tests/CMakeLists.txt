find_package(Catch2 2 REQUIRED)

add_library(test_main STATIC unit/main.cpp)
target_link_libraries(test_main PUBLIC Catch2::Catch2)
target_compile_options(test_main PUBLIC -O0)

# Each folder under unit/ is one program.
add_custom_target(unit_tests)
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*)
foreach(suite IN LISTS entries)
  file(GLOB sources CONFIGURE_DEPENDS unit/${suite}/*.cpp)
  if(sources)
    add_executable(test_${suite} ${sources})
    target_include_directories(test_${suite} PRIVATE unit)
    target_compile_definitions(test_${suite} PRIVATE GRAFT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(test_${suite} PRIVATE graft_core test_main)
    add_dependencies(unit_tests test_${suite})
    add_test(NAME unit/${suite} COMMAND test_${suite})
  endif()
endforeach()

add_executable(embedding_example ${PROJECT_SOURCE_DIR}/examples/embedding/main.cpp)
target_link_libraries(embedding_example PRIVATE graft::graft)

if(TARGET graft)
  add_test(NAME cases COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cases/run --graft $<TARGET_FILE:graft>)
endif()
