# graft-edit: the editor's server, with its page built in. The page needs npm; nothing else in Graft does.
set(web ${CMAKE_CURRENT_SOURCE_DIR}/web)
set(packages ${CMAKE_CURRENT_BINARY_DIR}/packages)

find_program(GRAFT_NODE NAMES node nodejs)
find_program(GRAFT_NPM npm)
if(NOT GRAFT_NODE OR NOT GRAFT_NPM)
  message(NOTICE "The editor (graft edit) is left out: building it needs Node.js 26 and npm.")
  return()
endif()

# Installed now rather than in the build, so that a machine with no network still builds the rest.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${web}/package-lock.json)
file(SHA256 ${web}/package-lock.json lock)
if(NOT EXISTS ${packages}/${lock})
  file(REMOVE_RECURSE ${packages})
  file(COPY ${web}/package.json ${web}/package-lock.json ${web}/.npmrc DESTINATION ${packages})
  execute_process(COMMAND ${GRAFT_NPM} ci --omit=dev --ignore-scripts --fetch-retries=1
    WORKING_DIRECTORY ${packages} RESULT_VARIABLE failed OUTPUT_QUIET ERROR_VARIABLE why)
  if(failed)
    message(NOTICE "The editor (graft edit) is left out: npm could not install its packages.\n${why}")
    return()
  endif()
  file(TOUCH ${packages}/${lock})
endif()

file(GLOB page_sources CONFIGURE_DEPENDS ${web}/*.* ${web}/parts/* ${web}/state/* ${web}/styles/*)
add_custom_command(OUTPUT page.cpp
  COMMAND ${GRAFT_NODE} ${web}/build.js ${packages} page.cpp
  DEPENDS ${page_sources}
  COMMENT "Bundling the editor's page"
  VERBATIM)

pkg_check_modules(graft_httplib REQUIRED IMPORTED_TARGET cpp-httplib)
file(GLOB editor_sources CONFIGURE_DEPENDS *.cpp)
add_executable(graft-edit ${editor_sources} page.cpp)
target_include_directories(graft-edit PRIVATE .)
target_link_libraries(graft-edit PRIVATE graft_core PkgConfig::graft_httplib)
set_target_properties(graft-edit PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(GRAFT_INSTALL)
  install(TARGETS graft-edit DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/graft)
endif()
