# Sets _vfake_standards to what the headers need of the current project's languages. Older versions
# of CMake refuse a standard for a language that the project has not enabled.
set(_vfake_standards "")
if(CMAKE_C_COMPILE_FEATURES)
  list(APPEND _vfake_standards c_std_11)
endif()
if("cxx_std_17" IN_LIST CMAKE_CXX_COMPILE_FEATURES)
  list(APPEND _vfake_standards cxx_std_17)
endif()
