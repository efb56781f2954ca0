#!/usr/bin/env bash
# Usage: faults.sh PROGRAM
# What only a process of its own can show: a full disk and an interrupt leave earlier output intact.
set -eu
program=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
printf '# vtk DataFile Version 3.0\ncube\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 2 2 2\n' >cube.vtk
echo earlier >out.csv

check() { "$@" || { echo "failed: $*" && exit 1; }; }
check_intact() {
  check test "$(cat out.csv)" = earlier
  check test "$(ls -A)" = $'cube.vtk\nout.csv'
}

status=0
message=$(ulimit -f 8 && "$program" probe cube.vtk --device cpu --grid 30,30,30 -o out.csv 2>&1) || status=$?
check test $status = 1
check grep -q 'out.csv: cannot be written' <<<"$message"
check_intact

if [[ -w /dev/full ]]; then
  status=0
  message=$("$program" probe cube.vtk --device cpu --grid 2,2,2 2>&1 >/dev/full) || status=$?
  check test $status = 1
  check grep -q 'cannot be written' <<<"$message"
fi

# A pipe cannot be written out of order, as a file's headers are.
mkfifo pipe.vti
cat pipe.vti >piped &
"$program" probe cube.vtk --device cpu --grid 30,30,30 -o pipe.vti
wait $!
"$program" probe cube.vtk --device cpu --grid 30,30,30 -o file.vti
check cmp piped file.vti
rm pipe.vti piped file.vti

# The program runs in short bursts, so that it is surely caught with its file half written.
"$program" probe cube.vtk --device cpu --threads 1 --grid 100,100,100 -o out.csv &
until kill -STOP $! && compgen -G '.*.part' >/dev/null; do
  check kill -CONT $!
  sleep 0.005
done
kill -TERM $!
kill -CONT $!
status=0
wait $! || status=$?
check test $status = 143
check_intact
