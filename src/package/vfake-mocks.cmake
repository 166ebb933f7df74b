cmake_policy(VERSION 3.17...3.25)

# Sets `tool` to a vfake-mock that runs on this machine, and `tool_dependency` to what provides it.
function(_vfake_find_mock_tool)
  if(TARGET vfake::mock_tool AND NOT CMAKE_CROSSCOMPILING)
    set(tool "$<TARGET_FILE:vfake::mock_tool>" PARENT_SCOPE)
    set(tool_dependency vfake::mock_tool PARENT_SCOPE)
    return()
  endif()
  find_program(VFAKE_MOCK_TOOL vfake-mock PATHS ENV PATH NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
  if(NOT VFAKE_MOCK_TOOL)
    message(FATAL_ERROR "vfake_add_mocks needs a vfake-mock that was built for this machine. "
      "Put one on PATH, or set VFAKE_MOCK_TOOL to its path.")
  endif()
  set(tool "${VFAKE_MOCK_TOOL}" PARENT_SCOPE)
  set(tool_dependency "${VFAKE_MOCK_TOOL}" PARENT_SCOPE)
endfunction()

# Sets the variable to lines that tell vfake-run-mock.cmake how the target compiles C.
function(_vfake_describe_compiling variable target)
  set(lines "")
  foreach(name INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS COMPILE_FLAGS C_STANDARD
      C_EXTENSIONS)
    string(APPEND lines "set(${name} [=====[$<TARGET_PROPERTY:${target},${name}>]=====])\n")
  endforeach()
  set(flags C_FLAGS)
  foreach(configuration ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
    string(TOUPPER "C_FLAGS_${configuration}" name)
    list(APPEND flags ${name})
  endforeach()
  foreach(name C_COMPILER C_COMPILER_ARG1 C_COMPILER_ID C_COMPILER_TARGET SYSROOT
      C_STANDARD_INCLUDE_DIRECTORIES ${flags})
    string(APPEND lines "set(${name} [=====[${CMAKE_${name}}]=====])\n")
  endforeach()
  set(${variable} "${lines}set(CONFIGURATION \"$<UPPER_CASE:$<CONFIG>>\")\n" PARENT_SCOPE)
endfunction()

# vfake_add_mocks(target header... [OPTIONS option...])
#
# Runs vfake-mock on the headers, with the target's flags, and compiles what it writes into the target.
function(vfake_add_mocks target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" OPTIONS)
  get_target_property(home ${target} BINARY_DIR)
  if(NOT arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "vfake_add_mocks: name at least one header")
  elseif(NOT CMAKE_C_COMPILE_FEATURES)
    message(FATAL_ERROR "vfake_add_mocks: mocks are C files, so add C to the project's languages")
  elseif(NOT home STREQUAL CMAKE_CURRENT_BINARY_DIR)
    message(FATAL_ERROR "vfake_add_mocks: call it in the folder that makes ${target}")
  endif()
  _vfake_find_mock_tool()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.mocks")
  string(REGEX REPLACE "(^|;)--marks[;=]([^/])" "\\1--marks;${CMAKE_CURRENT_SOURCE_DIR}/\\2"
    options "${arg_OPTIONS}")
  set(headers "")
  set(inputs "")
  set(outputs "")
  foreach(header ${arg_UNPARSED_ARGUMENTS})
    # Any other header is a name on the include path, such as curl/curl.h.
    get_filename_component(path "${header}" ABSOLUTE)
    if(IS_ABSOLUTE "${header}" OR EXISTS "${path}")
      set(header "${path}")
      list(APPEND inputs "${path}")
    endif()
    list(APPEND headers "${header}")
    get_filename_component(stem "${header}" NAME_WLE)
    list(APPEND outputs "${folder}/mock_${stem}.c" "${folder}/mock_${stem}.h")
    if(options MATCHES "(^|;)--wrap[;=]")
      target_link_options(${target} PUBLIC "-Wl,@${folder}/mock_${stem}.wraps")
    endif()
  endforeach()
  target_sources(${target} PRIVATE ${outputs})
  target_include_directories(${target} PUBLIC "${folder}")

  # Only file(GENERATE) can evaluate the target's flags for one language.
  set(job "${folder}/mock_${stem}")
  _vfake_describe_compiling(script ${target})
  set(command "${tool};--out;${folder};--depfile;${job}.d;${options};${headers}")
  string(APPEND script "set(MOCK_COMMAND [=====[${command}]=====])\n"
    "include([=====[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/vfake-run-mock.cmake]=====])\n")
  file(GENERATE OUTPUT "${job}-$<CONFIG>.cmake" CONTENT "${script}" CONDITION "$<COMPILE_LANGUAGE:C>")

  set(step COMMAND "${CMAKE_COMMAND}" -P "${job}-$<CONFIG>.cmake"
    DEPENDS "${tool_dependency}" "${job}-$<CONFIG>.cmake" ${inputs}
    COMMENT "Generating mocks for ${target}" VERBATIM)
  if(CMAKE_VERSION VERSION_LESS 3.20)
    # Not every generator reads a dependency file there, so the tool runs in each build.
    string(MAKE_C_IDENTIFIER "${target}_mock_${stem}" always)
    add_custom_target(${always} ${step} BYPRODUCTS ${outputs})
    add_dependencies(${target} ${always})
  else()
    # The tool leaves unchanged files alone, which make would take as a reason to run it again.
    add_custom_command(OUTPUT ${outputs} ${step} DEPFILE "${job}.d"
      COMMAND "${CMAKE_COMMAND}" -E touch ${outputs})
  endif()
endfunction()
