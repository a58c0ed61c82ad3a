/* Stands in for Windows' ssh.exe, of which Wine has none. It asks on its console as that does, and
   then has the test run Linux's ssh with its arguments, through the port in SSH_STAND_IN_PORT. */
#include <conio.h>
#include <stdlib.h>
#include <string.h>
#include <winsock2.h>

static SOCKET far_end;

static DWORD WINAPI pass_input(void *unused) {
  char data[65536];
  DWORD size;
  while (ReadFile(GetStdHandle(STD_INPUT_HANDLE), data, sizeof data, &size, NULL) && size)
    send(far_end, data, size, 0);
  ExitProcess(255);
}

int main(int count, char **words) {
  char data[65536] = {0};
  int size = 0, may_ask = 1;
  DWORD written;
  WSADATA started;
  struct sockaddr_in address = {AF_INET, htons(atoi(getenv("SSH_STAND_IN_PORT")))};

  for (int at = 1; at < count; at++) may_ask &= strcmp(words[at], "-oBatchMode=yes") != 0;
  if (may_ask) {
    _cputs("Enter passphrase: ");
    while ((data[size] = _getch()) != '\r') size++;
    _cputs("\r\n");
    if (strcmp(data, "open sesame\r")) return 255;
  }
  WSAStartup(0x202, &started);
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  far_end = socket(AF_INET, SOCK_STREAM, 0);
  if (connect(far_end, (struct sockaddr *)&address, sizeof address)) return 255;
  for (int at = 1; at < count; at++) send(far_end, words[at], strlen(words[at]) + 1, 0);
  send(far_end, "", 1, 0);
  CreateThread(NULL, 0, pass_input, NULL, 0, NULL);
  while ((size = recv(far_end, data, sizeof data, 0)) > 0)
    WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), data, size, &written, NULL);
  return 255;
}
