// Built as cl.exe. Wine does not wait for a Linux program that nvcc starts, so this starts cl.py
// itself, and waits. The script inherits the standard output that nvcc has redirected.

#include <stdlib.h>
#include <windows.h>

typedef LONG(WINAPI* Spawn)(char** arguments, int wait);

int main(int count, char** arguments) {
  (void)count;
  const Spawn spawn = (Spawn)GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "__wine_unix_spawnvp");
  arguments[0] = getenv("CL_STAND_IN");
  return spawn && arguments[0] ? spawn(arguments, TRUE) : 1;
}
