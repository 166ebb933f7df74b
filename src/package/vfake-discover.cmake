cmake_policy(VERSION 3.17...3.25)

# vfake_discover_tests(target [TEST_PREFIX text] [WORKING_DIRECTORY folder]
#                      [EXTRA_ARGS argument...] [PROPERTIES name value...])
#
# Makes each of the program's tests a CTest test. CTest lists them afresh whenever it starts.
function(vfake_discover_tests target)
  set(single TEST_PREFIX WORKING_DIRECTORY)
  set(lists EXTRA_ARGS PROPERTIES)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "${single}" "${lists}")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "vfake_discover_tests: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  list(LENGTH arg_PROPERTIES count)
  if(count MATCHES "[13579]$")
    message(FATAL_ERROR "vfake_discover_tests: PROPERTIES takes pairs of a name and a value. "
      "Quote a list, as in LABELS \"unit;quick\".")
  endif()
  get_filename_component(arg_WORKING_DIRECTORY "${arg_WORKING_DIRECTORY}" ABSOLUTE
    BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  set(arg_TARGET "${target}")
  set(arg_PROGRAM "$<TARGET_FILE:${target}>")
  # The properties are read after the whole project, which may set them below this call.
  set(arg_LAUNCHER "")
  foreach(property TEST_LAUNCHER CROSSCOMPILING_EMULATOR)
    string(APPEND arg_LAUNCHER
      "$<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${target},${property}>>;")
  endforeach()

  set(script "")
  foreach(name TARGET PROGRAM LAUNCHER ${single} ${lists})
    string(APPEND script "set(vfake_${name} [=====[${arg_${name}}]=====])\n")
  endforeach()
  string(APPEND script "include([=====[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/vfake-ctest.cmake]=====])\n")

  string(MD5 id "${script}")
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/vfake-${id}")
  get_property(has_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(has_configurations)
    file(GENERATE OUTPUT "${stem}-$<LOWER_CASE:$<CONFIG>>.cmake" CONTENT "${script}")
    file(WRITE "${stem}.cmake"
      "string(TOLOWER \"\${CTEST_CONFIGURATION_TYPE}\" vfake_configuration)\n"
      "if(NOT vfake_configuration)\n"
      "  message(FATAL_ERROR \"vfake: name the configuration to test, as in ctest -C Debug\")\n"
      "endif()\n"
      "include(\"\${CMAKE_CURRENT_LIST_DIR}/vfake-${id}-\${vfake_configuration}.cmake\")\n")
  else()
    file(GENERATE OUTPUT "${stem}.cmake" CONTENT "${script}")
  endif()
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${stem}.cmake")
endfunction()
