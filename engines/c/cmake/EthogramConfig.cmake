# Defines Ethogram::static and Ethogram::shared, and Ethogram::Ethogram, which is the first of those.

if(TARGET Ethogram::Ethogram)
  return()
endif()
get_filename_component(_ethogram "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(Ethogram::static STATIC IMPORTED)
add_library(Ethogram::shared SHARED IMPORTED)
# The static library also needs the system's libraries that Rust's standard library does.
if(WIN32)
  set(_ethogram_static "${_ethogram}/lib/ethogram.lib")
  set(_ethogram_shared "${_ethogram}/bin/ethogram.dll")
  set(_ethogram_system kernel32 ntdll userenv ws2_32 dbghelp)
  set_target_properties(Ethogram::shared PROPERTIES IMPORTED_IMPLIB "${_ethogram}/lib/ethogram.dll.lib")
elseif(APPLE)
  set(_ethogram_static "${_ethogram}/lib/libethogram.a")
  set(_ethogram_shared "${_ethogram}/lib/libethogram.dylib")
  set(_ethogram_system "")
else()
  set(_ethogram_static "${_ethogram}/lib/libethogram.a")
  set(_ethogram_shared "${_ethogram}/lib/libethogram.so")
  set(_ethogram_system util rt pthread m dl)
endif()
set_target_properties(Ethogram::static PROPERTIES
  IMPORTED_LOCATION "${_ethogram_static}"
  INTERFACE_LINK_LIBRARIES "${_ethogram_system}")
set_target_properties(Ethogram::shared PROPERTIES IMPORTED_LOCATION "${_ethogram_shared}")
set_target_properties(Ethogram::static Ethogram::shared PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${_ethogram}/include")

add_library(Ethogram::Ethogram INTERFACE IMPORTED)
set_target_properties(Ethogram::Ethogram PROPERTIES INTERFACE_LINK_LIBRARIES Ethogram::static)

unset(_ethogram)
unset(_ethogram_static)
unset(_ethogram_shared)
unset(_ethogram_system)
