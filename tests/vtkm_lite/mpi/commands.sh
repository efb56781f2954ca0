#!/usr/bin/env bash
# Usage: commands.sh PROGRAM SHARED_FOLDER LAUNCHER...
# Compares what the program gives on several ranks with what it gives alone.
set -euo pipefail
program=$1 shared=$2 launcher=("${@:3}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# A cube from x = $1 to $2, with a velocity that grows along x.
cube() {
  local points='' velocities='' x y z
  for z in 0 1; do for y in 0 1; do for x in "$1" "$2"; do
    points+="$x $y $z " velocities+="$((x + 1)) 0.1 0 "
  done; done; done
  cat <<END
<VTKFile type="UnstructuredGrid"><UnstructuredGrid><Piece NumberOfPoints="8" NumberOfCells="1">
<PointData><DataArray type="Float32" Name="v" NumberOfComponents="3" format="ascii">$velocities</DataArray></PointData>
<Points><DataArray type="Float64" NumberOfComponents="3" format="ascii">$points</DataArray></Points>
<Cells><DataArray type="Int32" Name="connectivity" format="ascii">0 1 2 3 4 5 6 7</DataArray>
<DataArray type="Int32" Name="offsets" format="ascii">8</DataArray>
<DataArray type="UInt8" Name="types" format="ascii">11</DataArray></Cells>
</Piece></UnstructuredGrid></VTKFile>
END
}
cube 2 3 >a.vtu
cube 0 1 >b.vtu
cube 1 2 | sed 's|<Piece|<FieldData><DataArray type="Int32" Name="TimeValue">7</DataArray></FieldData>&|
  s|<PointData>|<PointData Vectors="v"><DataArray type="Int8" Name="own">1 2 3 4 5 6 7 8</DataArray>|' >c.vtu
echo '<VTKFile type="UnstructuredGrid"><UnstructuredGrid><Piece NumberOfPoints="0" NumberOfCells="0"/></UnstructuredGrid></VTKFile>' >empty.vtu
pieces() {
  echo '<VTKFile type="PUnstructuredGrid"><PUnstructuredGrid>'
  printf '<Piece Source="%s.vtu"/>' "$@"
  echo '</PUnstructuredGrid></VTKFile>'
}
pieces empty a b c >row.pvtu
pieces a b missing >broken.pvtu
printf 'x,y,z\n0,0.5,0.5\n1,0.2,0\n9,9,9\n3.001,0.5,0.5\n' >seeds.csv

# same RANKS EXTENSION ARGUMENT...
same() {
  echo "on $1 ranks: ${*:3}"
  "$program" "${@:3}" -o "alone.$2" 2>notes
  "${launcher[@]}" "$1" "$program" "${@:3}" -o "together.$2" 2>errors
  sed -n '/^vtkm-lite:/p' errors | diff notes -
  cmp "alone.$2" "together.$2"
}

# fails STATUS MESSAGE ARGUMENT...
fails() {
  local status=0
  echo before >kept.csv
  "${launcher[@]}" 3 "$program" "${@:3}" -o kept.csv 2>errors || status=$?
  grep '^vtkm-lite:' errors
  [[ $status == "$1" && $(grep -c '^vtkm-lite:' errors) == 1 && $(<kept.csv) == before ]]
  grep -q "$2" errors
}

flow=(--field v --seeds seeds.csv --step 0.1)
same 2 vti probe row.pvtu --grid 7,3,2
same 8 vtp advect row.pvtu "${flow[@]}" --fields v
same 3 csv probe a.vtu --points seeds.csv
echo '<VTKFile type="vtkMultiBlockDataSet"><vtkMultiBlockDataSet><DataSet name="far" file="a.vtu"/>
<Block name="near"><DataSet file="b.vtu"/><DataSet file="c.vtu"/></Block></vtkMultiBlockDataSet></VTKFile>' >row.vtm
same 4 csv probe row.vtm --line -1,0,0 4,1,1 11
same 2 csv probe row.vtm --points seeds.csv --blocks near --cell-to-point
printf 'x,y,z\n1e300,0.5,0.5\n-1e300,1e299,0\n1.5,7,0.5\n' >far.csv
same 4 csv probe row.pvtu --points far.csv --tolerance inf --fields v
"${launcher[@]}" 3 "$program" probe row.pvtu --line -1,0,0 4,1,1 6 >together.csv
"$program" probe row.pvtu --line -1,0,0 4,1,1 6 | cmp - together.csv
fails 1 'missing.vtu, which does not exist' probe broken.pvtu --grid 2,2,2
fails 1 'absent.csv' probe row.pvtu --points absent.csv
fails 1 "'w'" advect row.pvtu --field w --seeds seeds.csv --step 1
echo '<VTKFile type="PUnstructuredGrid"><PUnstructuredGrid><Piece Source="kept.csv"/></PUnstructuredGrid></VTKFile>' >kept.pvtu
fails 1 'would replace kept.csv' probe kept.pvtu --grid 2,2,2
fails 2 'other than zero' advect row.pvtu --field v --seeds seeds.csv --step 0

if [[ -n $shared ]]; then
  vessels=$shared/data/blood_vessels.pvtu
  for ranks in 1 2 3 8; do
    same $ranks csv probe "$vessels" --grid 35,48,60
    same $ranks vtp advect "$vessels" --field velocity --step 200 --steps 100 --fields density \
      --seeds "$shared/data/expected/blood_vessels.probe.csv"
  done
fi
