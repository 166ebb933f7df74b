# CTest reads this as it starts, with the vfake_* variables that vfake_discover_tests wrote down.
cmake_policy(VERSION 3.17...3.25)

function(_vfake_add_test name)
  # Only the last line of totals counts: a failed test may have printed one of its own.
  set(all_skipped "(^|\n)(# )?0 passed, 0 failed, [1-9][0-9]* skipped\n(([^0-9#\n][^\n]*)?\n)*$")
  add_test("${vfake_TEST_PREFIX}${name}"
    ${vfake_EMULATOR} "${vfake_PROGRAM}" ${vfake_EXTRA_ARGS} --exact -- "${name}")
  set_tests_properties("${vfake_TEST_PREFIX}${name}" PROPERTIES
    WORKING_DIRECTORY "${vfake_WORKING_DIRECTORY}"
    SKIP_REGULAR_EXPRESSION "${all_skipped}"
    ${vfake_PROPERTIES})
endfunction()

function(_vfake_add_tests)
  execute_process(COMMAND ${vfake_EMULATOR} "${vfake_PROGRAM}" --list
    WORKING_DIRECTORY "${vfake_WORKING_DIRECTORY}" TIMEOUT 60
    RESULT_VARIABLE status OUTPUT_VARIABLE names ERROR_QUIET)
  if(NOT status STREQUAL "0" OR NOT names MATCHES "[^\n]")
    set(name "${vfake_TEST_PREFIX}${vfake_TARGET}.cannot_list_its_tests")
    add_test("${name}" ${vfake_EMULATOR} "${vfake_PROGRAM}" --list)
    set_tests_properties("${name}" PROPERTIES
      WORKING_DIRECTORY "${vfake_WORKING_DIRECTORY}" TIMEOUT 60 FAIL_REGULAR_EXPRESSION "^")
    return()
  endif()

  # What is special in a list travels as control characters, which no name holds.
  string(ASCII 1 semicolon)
  string(ASCII 2 opening)
  string(ASCII 3 closing)
  string(ASCII 4 backslash)
  string(REPLACE ";" "${semicolon}" names "${names}")
  string(REPLACE "[" "${opening}" names "${names}")
  string(REPLACE "]" "${closing}" names "${names}")
  string(REPLACE "\\" "${backslash}" names "${names}")
  string(REPLACE "\n" ";" names "${names}")
  foreach(name ${names})
    string(REPLACE "${semicolon}" ";" name "${name}")
    string(REPLACE "${opening}" "[" name "${name}")
    string(REPLACE "${closing}" "]" name "${name}")
    string(REPLACE "${backslash}" "\\" name "${name}")
    _vfake_add_test("${name}")
  endforeach()
endfunction()

_vfake_add_tests()
