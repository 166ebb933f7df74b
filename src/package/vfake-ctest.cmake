# CTest reads this as it starts, with the vfake_* variables that vfake_discover_tests wrote down.
cmake_policy(VERSION 3.17...3.25)

# CTest applies properties by name, so two tests of one name would share a folder, or a WILL_FAIL.
function(_vfake_claim_title variable title)
  get_property(is_taken GLOBAL PROPERTY "vfake test ${title}" SET)
  if(is_taken)
    _vfake_claim_title(title "${title} (${vfake_TARGET})")
  endif()
  set_property(GLOBAL PROPERTY "vfake test ${title}" TRUE)
  set(${variable} "${title}" PARENT_SCOPE)
endfunction()

function(_vfake_add_test name)
  # Only the last line of totals counts: a failed test may have printed one of its own.
  set(all_skipped "(^|\n)(# )?0 passed, 0 failed, [1-9][0-9]* skipped\n(([^0-9#\n][^\n]*)?\n)*$")
  _vfake_claim_title(title "${vfake_TEST_PREFIX}${name}")
  add_test("${title}" ${vfake_LAUNCHER} "${vfake_PROGRAM}" "--only=${name}" ${vfake_EXTRA_ARGS})
  set_tests_properties("${title}" PROPERTIES
    WORKING_DIRECTORY "${vfake_WORKING_DIRECTORY}"
    SKIP_REGULAR_EXPRESSION "${all_skipped}"
    ${vfake_PROPERTIES})
endfunction()

function(_vfake_add_tests)
  execute_process(COMMAND ${vfake_LAUNCHER} "${vfake_PROGRAM}" --list ${vfake_EXTRA_ARGS}
    WORKING_DIRECTORY "${vfake_WORKING_DIRECTORY}" TIMEOUT 60
    RESULT_VARIABLE status OUTPUT_VARIABLE names ERROR_QUIET)
  if(NOT status STREQUAL "0" OR NOT names MATCHES "[^\n]")
    _vfake_claim_title(title "${vfake_TEST_PREFIX}${vfake_TARGET}.cannot_list_its_tests")
    add_test("${title}" ${vfake_LAUNCHER} "${vfake_PROGRAM}" --list ${vfake_EXTRA_ARGS})
    set_tests_properties("${title}" PROPERTIES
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
