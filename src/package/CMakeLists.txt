# For add_subdirectory and FetchContent. It gives the same targets and functions as the installed
# package, and builds only those that the project uses.
cmake_minimum_required(VERSION 3.17...3.25)
include(vfake-languages.cmake) # This comes first, while the languages are still the parent's.
project(vfake C)
include(vfake-discover.cmake)
include(vfake-mocks.cmake)

get_filename_component(root "${CMAKE_CURRENT_SOURCE_DIR}/../.." ABSOLUTE)

# Turns each `NAME := words` and `NAME += words` of the makefiles into the list make_NAME.
function(_vfake_read_lists)
  foreach(makefile ${ARGN})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${root}/${makefile}")
    file(STRINGS "${root}/${makefile}" lines REGEX "^[A-Za-z_]+ [:+]= [^$\\\\]*$")
    foreach(line ${lines})
      separate_arguments(words UNIX_COMMAND "${line}")
      list(POP_FRONT words name operator)
      list(APPEND make_${name} ${words})
      set(make_${name} "${make_${name}}" PARENT_SCOPE)
    endforeach()
  endforeach()
endfunction()

# Sets `sources` to the files that the patterns match.
function(_vfake_find_sources)
  string(REGEX REPLACE "[][*?]" "[\\0]" literal_root "${root}")
  set(sources "")
  foreach(pattern ${ARGN})
    file(GLOB matches CONFIGURE_DEPENDS "${literal_root}/${pattern}")
    list(APPEND sources ${matches})
  endforeach()
  set(sources "${sources}" PARENT_SCOPE)
endfunction()

function(_vfake_compile target)
  _vfake_find_sources(${ARGN})
  target_sources(${target} PRIVATE ${sources})
  target_include_directories(${target} BEFORE PUBLIC "${root}/include" PRIVATE "${root}/src")
  target_compile_features(${target} INTERFACE ${_vfake_standards})
  target_compile_options(${target} PRIVATE ${make_SOURCE_DEFINES} -fno-fast-math)
  set_target_properties(${target} PROPERTIES C_STANDARD 11 UNITY_BUILD OFF)
endfunction()

function(_vfake_add_library alias target kind)
  add_library(${target} ${kind} EXCLUDE_FROM_ALL)
  add_library(vfake::${alias} ALIAS ${target})
  _vfake_compile(${target} ${ARGN})
endfunction()

function(_vfake_include_first target header)
  target_compile_options(${target} PRIVATE "SHELL:-include ${header}")
endfunction()

if(WIN32)
  set(platform windows)
  set(system_libraries "")
elseif(UNIX)
  set(platform posix)
  set(system_libraries -pthread -lm)
else()
  set(platform bare)
  set(system_libraries -lm)
endif()

_vfake_read_lists(src/sources.mk src/package/rules.mk src/tools/rules.mk src/redirect/rules.mk)
set(core_sources ${make_CORE_SOURCES_any} ${make_CORE_SOURCES_${platform}})

_vfake_add_library(vfake vfake STATIC ${core_sources})
target_link_libraries(vfake PUBLIC ${system_libraries})

_vfake_add_library(test vfake-test STATIC ${make_TEST_SOURCES_any} ${make_TEST_SOURCES_${platform}})
string(REGEX REPLACE "^src/" "" prelude "${make_TEST_PRELUDE}")
_vfake_include_first(vfake-test ${prelude})
target_link_libraries(vfake-test PUBLIC vfake)

if(NOT platform STREQUAL "posix")
  return()
endif()

set_target_properties(vfake PROPERTIES POSITION_INDEPENDENT_CODE ON)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  target_link_libraries(vfake-test INTERFACE ${make_ELF_TEST_LINK_FLAGS})
endif()

file(STRINGS "${root}/include/vfake/version.h" version REGEX "^#define VF_VERSION_")
string(REGEX MATCHALL "[0-9]+" version "${version}")
list(JOIN version . version)
string(REGEX MATCH "^(0\\.)?[0-9]+" abi_version "${version}")

_vfake_add_library(shared vfake-shared SHARED ${core_sources})
_vfake_include_first(vfake-shared package/exports.h)
target_link_libraries(vfake-shared PRIVATE ${system_libraries})
set_target_properties(vfake-shared PROPERTIES
  OUTPUT_NAME vfake SOVERSION ${abi_version} C_VISIBILITY_PRESET hidden)

add_executable(vfake-mock EXCLUDE_FROM_ALL)
add_executable(vfake::mock_tool ALIAS vfake-mock)
_vfake_compile(vfake-mock ${make_MOCK_TOOL_SOURCES})
target_link_libraries(vfake-mock PRIVATE vfake-test ${CMAKE_DL_LIBS})

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  _vfake_add_library(redirect vfake-redirect STATIC ${make_REDIRECT_SOURCES})
  target_compile_options(vfake-redirect PRIVATE ${make_REDIRECT_FLAGS})
  target_link_libraries(vfake-redirect PUBLIC vfake-test ${make_REDIRECT_LIBS})
  _vfake_find_sources(${make_REDIRECT_ENTRY_SOURCES})
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "${make_REDIRECT_ENTRY_FLAGS}")
endif()
