# cmake -DPROGRAM=path/to/vtkm-lite -P commands.cmake
# The program's options and columns.

set(input ${CMAKE_CURRENT_LIST_DIR}/voxel.vtk)

function(run)
  execute_process(COMMAND ${PROGRAM} ${ARGN} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  set(output "${output}" PARENT_SCOPE)
endfunction()

function(expect_options command)
  run(${command} --help)
  foreach(option IN LISTS ARGN ITEMS "--device auto|cpu|cuda|debug" --threads -o,--output)
    string(REPLACE "|" "\\|" pattern "${option}")
    if(NOT output MATCHES " ${pattern}[ |\r\n]")
      message(SEND_ERROR "${command} has lost ${option}")
    endif()
  endforeach()
endfunction()

function(expect_columns columns command)
  run(${command} ${input} ${ARGN})
  if(NOT output MATCHES "^${columns}\r?\n")
    message(SEND_ERROR "${command} should write ${columns}, but wrote\n${output}")
  endif()
endfunction()

set(search "--locator auto|uniform|rectilinear|bins|bih" --tolerance)
set(flow ${search} --field --step "--integrator rk4|euler|rk45")
expect_options(info --json)
expect_options(probe ${search} --points --line --grid --fields --categorical --time)
expect_options(nearest ${search} --points -k --radius "--to points|cells")
expect_options(nearest --signed)
expect_options(advect ${flow} --seeds --steps --time --length --start --error --min-speed --fields)
expect_options(advect --line --grid --sphere --both-directions)
expect_options(lagrangian ${flow} --grid --interval)
expect_options(surface --keep-other-cells)
expect_options(regions "--through points|edges|faces" --field)
expect_options(render "--mapper surface|quads|wireframe|volume" --field --colors --range --log
  --opacity --opacity-distance --color --background --line-width --point-size --title --no-color-bar
  --size --samples --azimuth --elevation --position --target --up --zoom --view-angle --parallel)
expect_options(doctor)
expect_options(probe --blocks --plane --bounds --resolution --distance --keep-columns --cell-to-point)
expect_options(advect --at --blocks --cell-to-point)
expect_options(render --blocks --time --slice --cell-to-point)
foreach(command nearest surface regions)
  expect_options(${command} --blocks --time)
endforeach()

expect_columns(x,y,z,cell_id,wind:0,wind:1,wind:2 probe --grid 1,1,1)
expect_columns(query,id,distance,x,y,z nearest --points ${input})
expect_columns(x,y,z,time,steps,status advect --field wind --seeds ${input} --step 0.5)
expect_columns(x,y,z,start,end,displacement:0,displacement:1,displacement:2,valid,ftle
  lagrangian --field wind --grid 1,1,1 --step 0.1 --interval 1)
expect_columns(cell_id surface)
expect_columns(region,cells regions)

run(info ${input} --json)
foreach(key kind points cells dimensions bounds cell_types point_fields cell_fields)
  string(JSON value GET "${output}" ${key})
endforeach()
