# ombro_embed(TARGET TABLE FILE...) compiles text files into TARGET as
#   const EmbeddedFile TABLE[]   (sim/base/embedded.h), which ends with a NULL name.

if(CMAKE_SCRIPT_MODE_FILE)
  set(source "#include \"sim/base/embedded.h\"\n\nconst EmbeddedFile ${TABLE}[] = {\n")
  foreach(path IN LISTS FILES)
    get_filename_component(name "${path}" NAME)
    file(READ "${path}" bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND source "    {\"${name}\", \"${bytes}\"},\n")
  endforeach()
  file(WRITE "${OUTPUT}" "${source}    {0, 0},\n};\n")
  return()
endif()

function(ombro_embed target table)
  set(files)
  foreach(path IN LISTS ARGN)
    get_filename_component(path "${path}" ABSOLUTE)
    list(APPEND files "${path}")
  endforeach()
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${table}.c)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DTABLE=${table} "-DFILES=${files}" -DOUTPUT=${output}
            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()
